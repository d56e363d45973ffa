"""Values that reach a request through the application's own objects."""


def test_an_inherited_constructor(example):
    example("""
        class Base:
            def __init__(self, lead):
                self.lead = lead

        class Desk(Base):
            def __init__(self):
                super().__init__(f"It is {datetime.now()}.")  # warning[variable-before-stable]

            def ask(self, question):
                system = self.lead + RULES
                return client.responses.create(model="gpt-5.4", instructions=system, input=question)
        """)


def test_a_time_that_a_prompts_class_is_given(example):
    example("""
        class Prompt:
            def __init__(self, today):
                self.today = today

            def system_prompt(self):
                when = self.today.strftime("%H:%M")
                return f"You are a clerk. It is {when}. {RULES}"  # warning[variable-before-stable]

        class Desk:
            def __init__(self, kind: type[Prompt]):
                self.kind = kind

            def open(self):
                self.prompt = self.kind(today=datetime.now())
        """)


def test_a_system_message_that_a_memory_stores(example):
    example(
        """
        class Memory:
            def __init__(self):
                self.history = []

            def get(self):
                return self.history

            def set(self, messages):
                self.history = messages.copy()

        class Desk:
            def __init__(self):
                self.memory = Memory()

            def ask(self, text):
                messages = [{"role": "system", "content": RULES}]  # warning[history-rewritten]
                messages.extend(self.memory.get())
                messages.append({"role": "user", "content": text})
                client.chat.completions.create(model="gpt-5.4", messages=messages)
                self.memory.set(messages)
        """,
        clean=[{"set(messages)": "set(messages[1:])"}],
    )


def test_tools_that_a_decorator_registers(example):
    example(
        """
        TOOLS = []

        def tool(name):
            def register(function):
                TOOLS.append(Tool(name, function))
            return register

        def ask(question):
            tools = [each.schema() for each in set(TOOLS)]  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"set(TOOLS)": "TOOLS"}],
    )


def test_a_marker_on_every_tool_call(example):
    example("""
        def ask(messages, cached):
            turns = []
            for message in messages:
                blocks = []
                for call in message.tool_calls:
                    marker = {"cache_control": EPHEMERAL}  # error[too-many-breakpoints]
                    blocks.append({"type": "tool_use", "id": call.id, **marker})
                turns.append({"role": "assistant", "content": blocks})
            return claude.messages.create(model="claude-opus-5", messages=turns)
        """)


def test_a_set_in_a_plugins_instructions(example):
    example(
        """
        from plugins import Plugin

        FORMATS = ", ".join({"wav", "flac", "opus"})  # warning[unordered-content]
        plugin = Plugin(name="convert", instructions=f"Convert to one of: {FORMATS}.")
        """,
        clean=[{'{"wav", "flac", "opus"}': '["wav", "flac", "opus"]'}],
    )


def test_a_clock_in_a_stored_system_message(example):
    example("""
        def step(db, chat):
            status = f"It is {datetime.now():%H:%M:%S}."  # warning[variable-before-stable]
            db.set_row(chat.id, role="system", content=chat.prompt.replace("{STATUS}", status))
        """)


def test_a_line_from_a_terminal_session(example):
    example("""
        from prompt_toolkit import PromptSession

        SESSION = PromptSession(history=load_history())

        def main():
            while True:
                system = f"Asked: {SESSION.prompt()} {RULES}"  # warning[variable-before-stable]
                client.responses.create(model="gpt-5.4", instructions=system, input="Go on.")
        """)


def test_markers_that_are_set_by_index_on_every_users_turn(example):
    example("""
        import copy

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": [{"type": "text", "text": text}]})
                sent = copy.deepcopy(self.turns)
                asked = [index for index, turn in enumerate(sent) if turn["role"] == "user"]
                for index in asked:
                    block = sent[index]["content"][0]
                    block["cache_control"] = EPHEMERAL  # error[too-many-breakpoints]
                claude.messages.create(model="claude-opus-5", messages=sent)
        """)
