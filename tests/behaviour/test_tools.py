"""Tools that come and go within a conversation."""


def test_tools_dropped_on_the_last_step(example):
    example(
        """
        def run(task):
            items = [{"role": "user", "content": task}]
            for step in range(10):
                tools = [] if step == 9 else [FARES, BOOK]  # warning[tools-vary]
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, tools=tools, input=items
                )
                items += reply.output
        """,
        clean=[
            {
                "[] if step == 9 else": "",
                "tools=tools": 'tools=tools, tool_choice="none" if step == 9 else "auto"',
            }
        ],
    )


def test_functions_dropped_on_the_last_step(example):
    example(
        """
        def run(task):
            turns = [{"role": "system", "content": RULES}, {"role": "user", "content": task}]
            for step in range(10):
                offered = [FARES] if step == 9 else [FARES, BOOK]  # warning[tools-vary]
                reply = client.chat.completions.create(
                    model="gpt-5.4", functions=offered, messages=turns
                )
                turns.append(reply.choices[0].message)
        """,
        clean=[{"[FARES] if step == 9 else": ""}],
    )


def test_a_final_answer_without_the_tools(example):
    example(
        """
        def run(task, execute):
            messages = [{"role": "system", "content": RULES}, {"role": "user", "content": task}]
            first = client.chat.completions.create(
                model="gpt-5.4", messages=messages, tools=[FARES]
            )
            messages.append(first.choices[0].message)
            messages.append({"role": "tool", "tool_call_id": "1", "content": execute(first)})
            return client.chat.completions.create(  # warning[tools-vary]
                model="gpt-5.4", messages=messages
            )
        """,
        clean=[{"messages\n    )": 'messages, tools=[FARES], tool_choice="none")'}],
    )


def test_tools_that_depend_on_a_mode(example):
    example(
        """
        class Agent:
            def __init__(self):
                self.items, self.planning = [], True

            def approve(self):
                self.planning = False  # warning[tools-vary]

            def step(self, text):
                self.items.append({"role": "user", "content": text})
                tools = [FARES] if self.planning else [FARES, BOOK]
                reply = client.responses.create(model="gpt-5.4", tools=tools, input=self.items)
                self.items.extend(reply.output)
        """,
        clean=[{"self.planning = False": 'print("approved")'}],
    )


def test_tools_that_are_loaded_along_the_way(example):
    example(
        """
        def run(task):
            items, tools = [{"role": "user", "content": task}], [FARES]
            while True:  # warning[tools-vary]
                reply = client.responses.create(model="gpt-5.4", tools=tools, input=items)
                items += reply.output
                if "refund" in reply.output_text:
                    tools.append(REFUND)
        """,
        clean=[{"tools.append(REFUND)": "break"}],
    )


def test_tools_picked_by_the_words_of_the_turn(example):
    example(
        """
        def say(history, text):
            history.append({"role": "user", "content": text})
            tools = [FARES]
            if "refund" in text.lower():  # warning[tools-vary]
                tools.append(REFUND)
            return client.responses.create(model="gpt-5.4", tools=tools, input=history)
        """,
        clean=[{'"refund" in text.lower()': 'os.getenv("REFUNDS")'}],
    )


def test_tools_that_depend_on_the_rights_of_the_user(example):
    example(
        """
        def say(user, history):
            tools = [FARES, REFUND] if user.is_staff else [FARES]
            return client.responses.create(model="gpt-5.4", tools=tools, input=history)
        """,
    )


def test_the_tools_of_a_phase(example):
    example(
        """
        PHASES = {"plan": [FARES], "act": [FARES, BOOK]}

        def run(task):
            items = [{"role": "developer", "content": RULES}, {"role": "user", "content": task}]
            for phase in ("plan", "act"):
                reply = client.responses.create(
                    model="gpt-5.4",
                    tools=PHASES[phase],  # warning[tools-vary]
                    input=items,
                )
                items.extend(reply.output)
        """,
        clean=[{"PHASES[phase]": 'PHASES["act"]'}],
    )


def test_a_tool_that_is_withdrawn_once_used(example):
    example(
        """
        def run(task):
            items, used = [{"role": "user", "content": task}], set()
            while True:
                tools = [tool for tool in (
                    FARES, BOOK
                ) if tool["name"] not in used]  # warning[tools-vary]
                reply = client.responses.create(model="gpt-5.4", tools=tools, input=items)
                items += reply.output
                used.add(reply.output[0].name)
        """,
        clean=[{"used.add(reply.output[0].name)": "print(used)"}],
    )


def test_a_follow_up_by_id_without_the_tools(example):
    example(
        """
        def run(task, execute):
            first = client.responses.create(
                model="gpt-5.4", instructions=RULES, tools=[FARES], input=task
            )
            return client.responses.create(  # warning[tools-vary]
                model="gpt-5.4",
                instructions=RULES,
                previous_response_id=first.id,
                input=execute(first),
            )
        """,
        clean=[{"previous_response_id": "tools=[FARES], previous_response_id"}],
    )


def test_two_agents_with_tools_of_their_own(example):
    example(
        """
        def plan(task):
            return client.responses.create(
                model="gpt-5.4", instructions="Plan.", tools=[FARES], input=task
            )

        def act(task):
            steps = plan(task).output_text
            return client.responses.create(
                model="gpt-5.4", instructions="Act.", tools=[BOOK], input=steps
            )
        """,
    )


def test_tools_retrieved_for_each_turn(example):
    example(
        """
        def say(catalog, history, text):
            history.append({"role": "user", "content": text})
            tools = catalog.search(text, top_k=5)
            return client.responses.create(
                model="gpt-5.4", tools=tools, input=history  # warning[tools-vary]
            )
        """,
    )


def test_tools_only_until_the_first_result(example):
    example(
        """
        def run(task, execute):
            items, kwargs = [{"role": "user", "content": task}], {"tools": [FARES]}
            while True:  # warning[tools-vary]
                reply = client.responses.create(model="gpt-5.4", input=items, **kwargs)
                items += reply.output
                kwargs.pop("tools", None)
        """,
        clean=[{'kwargs.pop("tools", None)': 'kwargs["tool_choice"] = "none"'}],
    )


def test_a_last_call_after_the_loop_without_the_tools(example):
    example(
        """
        def run(task):
            items = [{"role": "developer", "content": RULES}, {"role": "user", "content": task}]
            for _ in range(10):
                items += client.responses.create(model="gpt-5.4", tools=[FARES], input=items).output
            items.append({"role": "user", "content": "Answer now."})
            return client.responses.create(model="gpt-5.4", input=items)  # warning[tools-vary]
        """,
        clean=[
            {
                "input=items)": 'input=items, tools=[FARES], tool_choice="none")',
                "tools=[FARES], input=items,": "input=items,",
            }
        ],
    )
