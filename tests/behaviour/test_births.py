"""A value lives as long as its birth says, whatever it is called."""

import pytest

CHAT = """
    import sqlite3

    def listen():
        return input("> ").strip()

    def search(words):
        return sqlite3.connect("a.db").execute("SELECT a FROM b WHERE c = ?", (words,)).fetchone()

    def main(task):
        {before}
        turns = []
        while True:
            said = listen()
            turns.append({{"role": "user", "content": said}})
            {within}
            text = f"Mind {{{name}}}. {{RULES}}"{expected}
            reply = client.responses.create(model="gpt-5.4", instructions=text, input=turns)
            turns.append({{"role": "assistant", "content": reply.output_text}})
"""
STEADY = {
    "saved settings": 'json.loads(Path("~/.desk.json").expanduser().read_text())["tone"]',
    "notes": 'Path(os.environ["NOTES"]).read_text()',
    "a record with a fixed key": 'search("owner")',
    "an option": '"terse" if os.getenv("TERSE") else "chatty"',
}
CHANGING = {
    "the newest turn": 'turns[-1]["content"]',
    "the program's own input function": "said",
    "a lookup for the input": "search(said)",
    "a lookup for the newest turn": 'search(turns[-1]["content"])',
}


@pytest.mark.parametrize("birth", STEADY.values(), ids=STEADY)
@pytest.mark.parametrize("name", ["user_query", "timestamp"])
def test_what_is_read_before_the_loop_does_not_change(example, birth, name):
    example(CHAT.format(before=f"{name} = {birth}", within="", name=name, expected=""))


@pytest.mark.parametrize("birth", CHANGING.values(), ids=CHANGING)
def test_what_follows_the_turn_changes_under_a_steady_name(example, birth):
    expected = "  # warning[variable-before-stable]"
    example(
        CHAT.format(before="", within=f"policy = {birth}", name="policy", expected=expected),
        clean=[{f"policy = {birth}": 'policy = search("owner")'}],
    )


def test_the_task_of_a_run_is_constant_across_its_steps(example):
    example(
        """
        def run(task, execute):
            turns = [{"role": "user", "content": "Begin."}]
            for step in range(30):
                text = f"{RULES} Work on {task} until it is done."
                reply = client.responses.create(model="gpt-5.4", instructions=text, input=turns)
                turns += [*reply.output, {"role": "user", "content": execute(reply)}]

        def main(execute):
            run(input(), execute)
        """
    )


def test_an_object_that_is_built_for_each_request(example):
    example(
        """
        from fastapi import FastAPI

        web = FastAPI()

        class Clerk:
            def __init__(self):
                self.key = uuid.uuid4().hex

            def answer(self, question):
                return client.responses.create(
                    model="gpt-5.4",
                    instructions=RULES,
                    input=question,
                    prompt_cache_key=self.key,  # warning[volatile-cache-key]
                )

        # Once.

        @web.post("/ask")
        def ask(question: str):
            return Clerk().answer(question)
        """,
        clean=[{"# Once.": "clerk = Clerk()", "Clerk().answer": "clerk.answer"}],
    )


def test_a_parameter_that_every_caller_fills_with_a_literal(example):
    example(
        """
        def ask(request_id, question):
            text = f"Desk {request_id}. {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)

        def main():
            while True:
                ask(uuid.uuid4(), input())
        """,
        clean=[{"uuid.uuid4()": '"north"'}],
    )


def test_a_lookup_that_is_made_once_and_kept(example):
    example(
        """
        import psutil

        class Desk:
            def __init__(self):
                self._disk = None

            def disk(self):
                if self._disk is not None:
                    pass
                self._disk = disk = psutil.disk_usage("/")
                return disk

            def answer(self, history):
                system = f"{self.disk()} {RULES}"  # warning[variable-before-stable]
                return client.responses.create(model="gpt-5.4", instructions=system, input=history)
        """,
        clean=[{"pass": "return self._disk"}],
    )


def test_system_text_that_only_a_command_remakes(example):
    example("""
        def opening():
            return {"role": "system", "content": f"{RULES} It is {datetime.now()}."}

        def chat():
            system, turns = opening(), []
            while True:
                text = input()
                if text == "/reload":
                    system = opening()
                    continue
                turns.append({"role": "user", "content": text})
                client.chat.completions.create(model="gpt-5.4", messages=[system, *turns])
        """)


def test_another_vendors_default_at_an_address_that_is_a_setting(example):
    example(
        """
        relay = anthropic.Anthropic(base_url=os.getenv("URL"))
        MODEL = os.getenv("CLAUDE_MODEL", "claude-sonnet-4-6")

        def work(task):
            turns = [{"role": "user", "content": task}]
            while True:
                reply = relay.messages.create(
                    model=MODEL,
                    tools=[{"name": "fares", "input_schema": SCHEMA}],
                    messages=turns,  # warning[missing-breakpoint]
                )
                turns.append({"role": "assistant", "content": reply.content})
        """,
        clean=[{"claude-sonnet-4-6": "MiniMax-M2.7"}],
    )
