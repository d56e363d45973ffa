"""The tool list, which is rendered ahead of everything else."""


def test_two_orders_in_two_functions(example):
    example(
        """
        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=[FARES, BOOK], input=question)

        def retry(question):
            tools = [BOOK] + [FARES]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[
            {"[BOOK] + [FARES]": "[FARES] + [BOOK]"},
            {'"gpt-5.4", tools=tools': '"gpt-4.1", tools=tools'},
            {"tools=tools": 'tools=sorted(tools, key=lambda tool: tool["name"], reverse=True)'},
        ],
    )


def test_two_orders_under_the_older_name_functions(example):
    example("""
        USUAL = [FARES, BOOK]

        def by_chat(text):
            turns = [{"role": "user", "content": text}]
            return client.chat.completions.create(model="gpt-4o", messages=turns, functions=USUAL)

        def by_mail(text):
            return client.chat.completions.create(
                model="gpt-4o",
                messages=[{"role": "user", "content": text}],
                functions=[BOOK, FARES],  # warning[tools-reordered]
            )
        """)


def test_an_intersection_of_names(example):
    example(
        """
        BY_NAME = {"fares": FARES, "book": BOOK, "refund": REFUND}

        def ask(allowed, question):
            names = BY_NAME.keys() & allowed
            tools = [BY_NAME[name] for name in names]  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[
            {"in names]": "in sorted(names)]"},
            {"BY_NAME.keys() & allowed": "[name for name in BY_NAME if name in set(allowed)]"},
        ],
    )


def test_a_shuffle_against_position_bias(example):
    example(
        """
        def ask(question):
            tools = [FARES, BOOK, REFUND]
            random.shuffle(tools)  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"random.shuffle(tools)": "random.Random(0).shuffle(tools)"}],
    )


def test_definitions_read_from_a_folder(example):
    example(
        """
        def load_tools():
            found = Path("tools").glob("*.json")  # warning[tools-unstable-order]
            return [json.loads(path.read_text()) for path in found]

        TOOLS = load_tools()

        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=TOOLS, input=question)
        """,
        clean=[{"in found]": "in sorted(found)]"}],
    )


def test_servers_that_answer_in_any_order(example):
    example(
        """
        async def discover(servers):
            tools = []
            for done in asyncio.as_completed(  # warning[tools-unstable-order]
                [s.list_tools() for s in servers]
            ):
                tools.extend(await done)
            return tools

        async def ask(servers, question):
            return client.responses.create(
                model="gpt-5.4", tools=await discover(servers), input=question
            )
        """,
        clean=[{"asyncio.as_completed(": "list("}],
    )


def test_a_registry_that_keeps_a_set(example):
    example(
        """
        class Registry:
            def __init__(self):
                self._names = set()
                self._specs = {}

            def register(self, spec):
                self._names.add(spec["name"])
                self._specs[spec["name"]] = spec

            def specs(self):
                return [self._specs[name] for name in self._names]  # warning[tools-unstable-order]

        registry = Registry()

        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=registry.specs(), input=question)
        """,
        clean=[{"in self._names]": "in self._specs]"}],
    )


def test_a_ranking_by_the_question(example):
    example(
        """
        def ask(question):
            tools = [FARES, BOOK, REFUND]
            tools.sort(  # warning[tools-unstable-order]
                key=lambda tool: tool["name"] not in question
            )
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"not in question": ""}],
    )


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


def test_a_clock_in_a_description(example):
    example(
        """
        def tools():
            about = f"Find sailings. It is now {datetime.now()}."  # warning[tool-definition-varies]
            return [{"type": "function", "function": {"name": "sailings", "description": about}}]

        def ask(messages):
            return client.chat.completions.create(model="gpt-5.4", tools=tools(), messages=messages)
        """,
        clean=[{"It is now {datetime.now()}.": ""}],
    )


def test_an_enum_taken_from_a_set(example):
    example(
        """
        PORTS = frozenset(["Hoek", "Hull", "Harwich"])
        PORT = {"type": "string", "enum": list(PORTS)}  # warning[tool-definition-varies]
        TOOL = {
            "name": "sailings", "input_schema": {"type": "object", "properties": {"port": PORT}}
        }

        def ask(question):
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(
                model="claude-opus-5", max_tokens=9, tools=[TOOL], messages=turns
            )
        """,
        clean=[{"list(PORTS)": "sorted(PORTS)"}],
    )


def test_a_folder_for_each_run_in_a_description(example):
    example(
        """
        import tempfile

        def ask(question):
            folder = tempfile.mkdtemp()
            shell = {**BOOK, "description": f"Run in {folder}."}  # warning[tool-definition-varies]
            return client.responses.create(model="gpt-5.4", tools=[shell], input=question)
        """,
        clean=[{"tempfile.mkdtemp()": '"/srv/run"'}],
    )


def test_tools_sorted_by_how_often_they_are_used(example):
    example(
        """
        from collections import Counter

        class Agent:
            def __init__(self):
                self.uses = Counter()

            def ask(self, question):
                tools = sorted(  # warning[tools-unstable-order]
                    [FARES, BOOK], key=lambda t: -self.uses[t["name"]]
                )
                reply = client.responses.create(model="gpt-5.4", tools=tools, input=question)
                self.uses[reply.output[0].name] += 1
        """,
        clean=[{'-self.uses[t["name"]]': 't["name"]'}],
    )


def test_a_set_of_functions(example):
    example(
        """
        def fares():
            return 1

        def book():
            return 2

        ENABLED = {fares, book}

        def spec(function):
            return {"type": "function", "name": function.__name__, "parameters": SCHEMA}

        def ask(question):
            tools = list(map(spec, ENABLED))  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"{fares, book}": "(fares, book)"}],
    )


def test_required_fields_from_a_difference_of_sets(example):
    example(
        """
        FIELDS = {"port": {}, "day": {}, "cabin": {}}

        def ask(question):
            required = list(set(FIELDS) - {"cabin"})  # warning[tool-definition-varies]
            tool = {**BOOK, "parameters": {"properties": FIELDS, "required": required}}
            return client.responses.create(model="gpt-5.4", tools=[tool], input=question)
        """,
        clean=[{"list(set(": "sorted(set("}],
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


def test_the_same_tools_in_another_order_by_name(example):
    example(
        """
        BY_NAME = {tool["name"]: tool for tool in (FARES, BOOK, REFUND)}

        def send(names, question):
            tools = [BY_NAME[name] for name in names]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)

        def web(question):
            return send(["fares", "book"], question)

        def phone(question):
            return send(["book", "fares"], question)
        """,
        clean=[{"in names]": "in sorted(names)]"}],
    )


def test_a_tool_moved_to_the_front_when_it_is_wanted(example):
    example(
        """
        def ask(question, urgent):
            tools = [REFUND, FARES] if urgent else [FARES, REFUND]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"[REFUND, FARES]": "[FARES, REFUND]"}],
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


def test_the_name_of_the_user_in_a_description(example):
    example(
        """
        def ask(user_name, question):
            tool = {
                **BOOK, "description": f"Book for {user_name}."  # warning[tool-definition-varies]
            }
            return client.responses.create(model="gpt-5.4", tools=[tool], input=question)
        """,
    )


def test_an_enum_of_live_ids(example):
    example(
        """
        def ask(db, question):
            ids = [row[0] for row in db.execute(  # warning[tool-definition-varies]
                "SELECT id FROM open_orders"
            )]
            shape = {"type": "object", "properties": {"id": {"enum": ids}}}
            return client.responses.create(
                model="gpt-5.4", tools=[{**BOOK, "parameters": shape}], input=question
            )
        """,
    )
