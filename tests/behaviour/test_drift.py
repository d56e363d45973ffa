"""Settings and fixed text that differ between requests that could share a cache."""


def test_the_effort_picked_for_each_turn(example):
    example(
        """
        def say(history, text):
            history.append({"role": "user", "content": text})
            effort = "high" if len(text) > 400 else "low"
            return client.responses.create(
                model="gpt-5.4",
                reasoning={"effort": effort},  # warning[settings-drift]
                input=history,
            )
        """,
        clean=[{"len(text) > 400": 'os.getenv("DEEP")'}],
    )


def test_a_schema_for_the_last_step_only(example):
    example(
        """
        def run(task):
            items = [{"role": "developer", "content": RULES}, {"role": "user", "content": task}]
            for _ in range(5):
                items += client.responses.create(model="gpt-5.4", input=items).output
            shape = {"format": {  # warning[settings-drift]
                "type": "json_schema", "name": "verdict", "schema": SCHEMA
            }}
            return client.responses.create(model="gpt-5.4", input=items, text=shape)
        """,
        clean=[{", text=shape": ""}],
    )


def test_another_model_after_an_error(example):
    example(
        """
        def say(history):
            try:
                return client.responses.create(model="gpt-5.4", instructions=RULES, input=history)
            except TimeoutError:
                return client.responses.create(model="gpt-4.1", instructions=RULES, input=history)
        """,
    )


def test_two_callers_of_one_prefix_with_another_verbosity(example):
    example(
        """
        def short(question):
            return client.responses.create(
                model="gpt-5.4", instructions=RULES, input=question, text={"verbosity": "low"}
            )

        def long(question):
            wordy = {"verbosity": "high"}  # warning[settings-drift]
            return client.responses.create(
                model="gpt-5.4", instructions=RULES, input=question, text=wordy
            )
        """,
        clean=[{'"high"': '"low"'}],
    )


def test_two_callers_that_differ_by_a_line_end(example):
    example(
        r"""
        def first(question):
            return client.responses.create(
                model="gpt-5.4", instructions="Desk.\n" + RULES, input=question
            )

        def again(question):
            text = "Desk.\n\n" + RULES  # warning[prefix-drift]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"\\n\\n": "\\n"}],
    )


def test_the_model_picked_for_each_turn(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                model = "gpt-5.4" if "why" in text else "gpt-5.4-mini"
                reply = client.responses.create(
                    model=model, input=self.turns  # warning[settings-drift]
                )
                self.turns.extend(reply.output)
        """,
        clean=[{'"why" in text': 'os.getenv("BEST")'}],
    )


def test_a_summary_of_the_thread_without_thinking(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def send(self, turns, **more):
                return claude.messages.create(
                    model="claude-opus-5",
                    system=RULES,
                    messages=turns,
                    cache_control=EPHEMERAL,
                    **more,
                )

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = self.send(
                    self.turns, thinking={"type": "adaptive"}  # warning[settings-drift]
                )
                self.turns.append({"role": "assistant", "content": reply.content})

            def recap(self):
                return self.send([*self.turns, {"role": "user", "content": "Recap."}])
        """,
        clean=[{'"Recap."}])': '"Recap."}], thinking={"type": "adaptive"})'}],
    )


def test_a_retry_that_adds_a_warning_in_front(example):
    example(
        r"""
        def ask(question):
            reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=question)
            if not reply.output_text.startswith("{"):
                strict = "Answer in JSON only.\n" + RULES  # warning[prefix-drift]
                reply = client.responses.create(
                    model="gpt-5.4", instructions=strict, input=question
                )
            return reply
        """,
        clean=[{'"Answer in JSON only.\\n" + RULES': 'RULES + "Answer in JSON only.\\n"'}],
    )


def test_a_schema_for_each_question_about_one_text(example):
    example(
        """
        from pydantic import BaseModel

        class Fare(BaseModel):
            amount: int

        class Route(BaseModel):
            port: str

        def read(question):
            for shape in (Fare, Route):
                client.responses.parse(
                    model="gpt-5.4",
                    instructions=RULES,
                    input=question,
                    text_format=shape,  # warning[settings-drift]
                )
        """,
        clean=[{"(Fare, Route)": "(Fare, Fare)"}],
    )


def test_the_effort_raised_after_the_first_step(example):
    example(
        """
        def run(task):
            items = [{"role": "user", "content": task}]
            for step in range(12):
                effort = {"effort": "high" if step == 0 else "low"}  # warning[settings-drift]
                items += client.responses.create(
                    model="gpt-5.4", reasoning=effort, input=items
                ).output
        """,
        clean=[{'"high" if step == 0 else': ""}],
    )


def test_a_cheaper_tier_once_the_thread_is_long(example):
    example(
        """
        def say(history):
            tier = "flex" if len(history) > 20 else "priority"
            return client.responses.create(
                model="gpt-5.4", input=history, service_tier=tier  # warning[settings-drift]
            )
        """,
    )
