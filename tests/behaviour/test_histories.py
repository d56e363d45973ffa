"""Growing histories, and what sits ahead of them."""


def test_a_clock_ahead_of_a_history_in_an_attribute(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                system = {
                    "role": "system",
                    "content": f"{RULES} Now: {datetime.now()}",  # warning[variable-before-stable]
                }
                reply = client.chat.completions.create(
                    model="gpt-5.4", messages=[system, *self.turns]
                )
                self.turns.append(
                    {"role": "assistant", "content": reply.choices[0].message.content}
                )
        """,
        clean=[
            {
                "Now: {datetime.now()}": "",
                '"content": text': '"content": f"{datetime.now()} {text}"',
            }
        ],
    )


def test_the_system_message_replaced_in_a_global_history(example):
    example(
        r"""
        LOG = [{"role": "system", "content": RULES}]

        def say(text):
            LOG[0][
                "content"
            ] = f"{RULES}\nTime: {time.strftime('%X')}"  # warning[variable-before-stable]
            LOG.append({"role": "user", "content": text})
            reply = client.chat.completions.create(model="gpt-5.4", messages=LOG)
            LOG.append(reply.choices[0].message)
        """,
        clean=[{"\\nTime: {time.strftime('%X')}": ""}],
    )


def test_memories_ahead_of_a_dict_of_sessions(example):
    example(
        r"""
        SESSIONS = {}

        def say(memory, session_id, text):
            past = SESSIONS.setdefault(session_id, [])
            past.append({"role": "user", "content": text})
            notes = memory.search(text)
            reply = client.responses.create(
                model="gpt-5.4",
                instructions=f"{RULES}\nNotes: {notes}",  # warning[variable-before-stable]
                input=past,
            )
            past.extend(reply.output)
        """,
        clean=[{"\\nNotes: {notes}": ""}],
    )


def test_a_step_counter_in_an_agent_loop(example):
    example(
        r"""
        def run(task):
            items = [{"role": "user", "content": task}]
            for step in range(20):
                text = f"{RULES}\nSteps left: {20 - step}"  # warning[variable-before-stable]
                reply = client.responses.create(model="gpt-5.4", instructions=text, input=items)
                items += reply.output
        """,
        clean=[{"{20 - step}": "{20}"}],
    )


def test_a_clock_read_once_before_the_loop(example):
    example(
        """
        def main():
            messages = [{"role": "system", "content": f"{RULES} Started {datetime.now()}"}]
            while True:
                messages.append({"role": "user", "content": input("> ")})
                reply = client.chat.completions.create(model="gpt-5.4", messages=messages)
                messages.append({"role": "assistant", "content": reply.choices[0].message.content})
        """,
    )


def test_notices_hoisted_into_the_instructions(example):
    example(
        r"""
        class Chat:
            def __init__(self):
                self.log = [{"role": "system", "content": RULES}]

            def notice(self, text):
                self.log.append({"role": "system", "content": text})

            def say(self, text):
                self.log.append({"role": "user", "content": text})
                top = "\n".join(m[  # warning[variable-before-stable]
                    "content"
                ] for m in self.log if m["role"] == "system")
                rest = [m for m in self.log if m["role"] != "system"]
                reply = client.responses.create(model="gpt-5.4", instructions=top, input=rest)
                self.log.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[
            {'{"role": "system", "content": text}': '{"role": "user", "content": text}'},
            {"instructions=top, input=rest": "input=self.log"},
        ],
    )


def test_a_wrapper_that_lifts_the_one_system_message(example):
    example(
        r"""
        def send(messages):
            top = "\n".join(m["content"] for m in messages if m["role"] == "system")
            rest = [m for m in messages if m["role"] != "system"]
            return client.responses.create(model="gpt-5.4", instructions=top, input=rest)
        """,
    )


def test_a_clock_with_a_stored_conversation(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.last = None

            def say(self, text):
                reply = client.responses.create(
                    model="gpt-5.4",
                    instructions=(
                        f"{RULES} Now: {datetime.now()}"  # warning[variable-before-stable]
                    ),
                    previous_response_id=self.last,
                    input=text,
                )
                self.last = reply.id
        """,
        clean=[{"Now: {datetime.now()}": ""}, {"gpt-5.4": "gpt-6.2-sol", "{RULES} Now": "Now"}],
    )


def test_a_summary_that_replaces_the_history_now_and_then(example):
    example(
        r"""
        class Chat:
            def __init__(self):
                self.turns, self.summary = [], ""

            def say(self, text):
                if len(self.turns) > 60:
                    digest = client.responses.create(model="gpt-5.4", input=f"Sum up: {self.turns}")
                    self.summary, self.turns = digest.output_text, self.turns[-6:]
                self.turns.append({"role": "user", "content": text})
                top = f"{RULES}\nSo far: {self.summary}"
                reply = client.responses.create(model="gpt-5.4", instructions=top, input=self.turns)
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
    )


def test_a_list_of_open_tasks_in_the_system_text(example):
    example(
        r"""
        class Agent:
            def __init__(self):
                self.items, self.todos = [], []

            def step(self, text):
                self.items.append({"role": "user", "content": text})
                top = (
                    RULES + "\nTo do:\n" + "\n".join(self.todos)  # warning[variable-before-stable]
                )
                reply = client.responses.create(model="gpt-5.4", instructions=top, input=self.items)
                self.items.extend(reply.output)
                for call in reply.output:
                    self.todos.append(call.arguments)
        """,
        clean=[{' + "\\nTo do:\\n" + "\\n".join(self.todos)': ""}],
    )


def test_tokens_used_so_far_in_the_system_text(example):
    example(
        r"""
        class Agent:
            def __init__(self):
                self.items, self.used = [], 0

            def step(self, text):
                self.items.append({"role": "user", "content": text})
                top = f"{RULES}\nTokens used: {self.used}"  # warning[variable-before-stable]
                reply = client.responses.create(model="gpt-5.4", instructions=top, input=self.items)
                self.used += reply.usage.total_tokens
                self.items.extend(reply.output)
        """,
        clean=[{"\\nTokens used: {self.used}": ""}],
    )


def test_the_state_of_the_world_as_a_last_message(example):
    example(
        """
        def run(task, world):
            items = [{"role": "user", "content": task}]
            while True:
                state = {
                    "role": "developer",
                    "content": f"Now: {datetime.now()}",  # warning[variable-before-stable]
                }
                sent = [state, *items]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=sent)
                items += reply.output
        """,
        clean=[{"[state, *items]": "[*items, state]"}],
    )


def test_the_size_of_the_history_in_the_system_text(example):
    example(
        r"""
        def say(history):
            text = f"{RULES}\nThis is turn {len(history) // 2}."  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=history)
        """,
    )


def test_the_first_turn_refreshed_on_every_step(example):
    example(
        r"""
        def run(task, browser):
            turns = [{"role": "user", "content": task}]
            while True:
                turns[0] = {
                    "role": "user",
                    "content": f"{task}\nNow: {datetime.now()}",  # warning[variable-before-stable]
                }
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                turns += reply.output
        """,
    )
