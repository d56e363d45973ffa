"""The ways in which a prompt gets from where it is written to where it is sent."""


def test_relative_and_re_exported_imports_in_a_src_layout(example):
    example(
        files={
            "src/desk/__init__.py": """
            from .prompts import build as build_prompt
            """,
            "src/desk/prompts/__init__.py": """
            from .system import *
            """,
            "src/desk/prompts/system.py": """
            from ..clock import stamp

            def build():
                return f"Now: {stamp()}. @LONG@"  # warning[variable-before-stable]
            """,
            "src/desk/clock.py": """
            import datetime as dt

            def stamp():
                return dt.datetime.now().isoformat(timespec="seconds")
            """,
            "src/desk/web.py": """
            import openai
            import desk

            def ask(question):
                return openai.responses.create(
                    model="gpt-5.4", instructions=desk.build_prompt(), input=question
                )
            """,
        },
        clean=[{'dt.datetime.now().isoformat(timespec="seconds")': '"the summer season"'}],
    )


def test_a_method_that_a_subclass_overrides(example):
    example(
        r"""
        class Base:
            model = "gpt-5.4"

            def header(self):
                return ""

            def ask(self, question):
                text = self.header() + RULES
                return client.responses.create(model=self.model, instructions=text, input=question)

        class Timed(Base):
            def header(self):
                return (
                    f"{super().header()}Time: {time.ctime()}\n"  # warning[variable-before-stable]
                )

        def main():
            Timed().ask(input())
        """,
        clean=[{"{time.ctime()}": "always"}],
    )


def test_a_send_inside_a_retry_lambda(example):
    example(
        """
        def retrying(action, attempts=3):
            for attempt in range(attempts):
                try:
                    return action()
                except TimeoutError:
                    time.sleep(2**attempt)

        def ask(question):
            text = f"{uuid.uuid4()} {RULES}"  # warning[variable-before-stable]
            return retrying(
                lambda: client.responses.create(model="gpt-5.4", instructions=text, input=question)
            )
        """,
        clean=[{"{uuid.uuid4()} {RULES}": "{RULES} {uuid.uuid4()}"}],
    )


def test_a_send_passed_to_a_thread(example):
    example(
        """
        async def ask(question):
            return await asyncio.to_thread(
                client.chat.completions.create,
                model="gpt-5.6-sol",
                messages=[{"role": "user", "content": question}],
                prompt_cache_retention="24h",  # warning[deprecated-retention]
            )
        """,
        clean=[{"gpt-5.6-sol": "gpt-5.4"}],
    )


def test_a_stream_of_an_async_client(example):
    example(
        r"""
        from openai import AsyncOpenAI

        class Desk:
            def __init__(self, api: AsyncOpenAI):
                self._api = api

            @property
            def system(self):
                return "\n".join(
                    [f"Now: {datetime.now()}", RULES]  # warning[variable-before-stable]
                )

            async def ask(self, question):
                async with self._api.responses.stream(
                    model="gpt-5.4", instructions=self.system, input=question
                ) as stream:
                    async for event in stream:
                        yield event
        """,
        clean=[{'f"Now: {datetime.now()}", RULES': 'RULES, f"Now: {datetime.now()}"'}],
    )


def test_a_message_put_in_front(example):
    example(
        """
        def ask(question):
            messages = [{"role": "system", "content": RULES}, {"role": "user", "content": question}]
            messages.insert(0, {
                "role": "system",
                "content": f"Now: {time.time()}",  # warning[variable-before-stable]
            })
            return client.chat.completions.create(model="gpt-5.4", messages=messages)
        """,
        clean=[{"insert(0,": "insert(1,"}],
    )


def test_a_builder_of_sections(example):
    example(
        r"""
        class Builder:
            def __init__(self):
                self.sections = []

            def add(self, title, body):
                self.sections.append(f"## {title}\n{body}")  # warning[variable-before-stable]
                return self

            def build(self):
                return "\n\n".join(self.sections)

        def ask(question):
            text = Builder().add("Now", datetime.now()).add("Rules", RULES).build()
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[
            {
                '.add("Now", datetime.now()).add("Rules", RULES)': (
                    '.add("Rules", RULES).add("Now", time.time())'
                ),
            }
        ],
    )


def test_text_written_to_a_buffer(example):
    example(
        r"""
        import io

        def ask(question):
            out = io.StringIO()
            out.write(f"Now: {datetime.now()}\n")  # warning[variable-before-stable]
            out.write(RULES)
            return client.responses.create(
                model="gpt-5.4", instructions=out.getvalue(), input=question
            )
        """,
        clean=[{"{datetime.now()}": "summer"}],
    )


def test_a_body_posted_over_http(example):
    example(
        """
        import httpx

        def ask(question):
            body = {
                "model": "gpt-5.6-sol",
                "messages": [{"role": "user", "content": question}],
                "prompt_cache_retention": "24h",  # warning[deprecated-retention]
            }
            return httpx.post("https://api.openai.com/v1/chat/completions", json=body)
        """,
        clean=[{"gpt-5.6-sol": "gpt-5.4"}],
    )


def test_lines_of_a_batch_file(example):
    example(
        r"""
        def write(reviews, out):
            for number, review in enumerate(reviews):
                body = {
                    "model": "gpt-5.4",
                    "input": f"Review: {review}\n{RULES}",  # warning[variable-before-stable]
                }
                line = {"custom_id": str(number), "url": "/v1/responses", "body": body}
                out.write(json.dumps(line) + "\n")
        """,
        clean=[{"Review: {review}\\n{RULES}": "{RULES}\\nReview: {review}"}],
    )


def test_a_wrapper_named_in_the_configuration(example):
    example(
        """
        from gateway import relay

        def ask(history):
            return relay(
                preamble=f"{time.time()} Be kind.", past=history  # warning[variable-before-stable]
            )
        """,
        files={
            "pyproject.toml": """
            [tool.prefixlint]
            calls = { "gateway.relay" = { api = "chat", system = "preamble", messages = "past" } }
            """,
        },
        clean=[{"{time.time()} Be": "Be"}],
    )


def test_a_system_prompt_beside_a_history(example):
    example(
        """
        def reply(llm, history, text):
            return llm.respond(
                text,
                system_prompt=f"Be kind. {datetime.now():%H:%M}",  # warning[variable-before-stable]
                history=history,
            )
        """,
        clean=[{"{datetime.now():%H:%M}": ""}],
    )


def test_message_classes_of_the_application(example):
    example(
        """
        @dataclass
        class Message:
            role: str
            content: str

        def reply(backend, question):
            opening = Message(
                "system", f"Run {uuid.uuid4()}. {RULES}"  # warning[variable-before-stable]
            )
            return backend.generate([opening, Message("user", question)])
        """,
        clean=[{"Run {uuid.uuid4()}.": ""}],
    )


def test_modules_that_all_import_everything_from_each_other(example):
    stars = "".join(f"from part{n} import *\n" for n in range(16))
    files = {f"part{n}.py": f"{stars}class Part{n}(Missing): ..." for n in range(16)}
    files["part9.py"] += "\nimport time\ndef stamp(): return time.time()"
    example(
        """
        from part0 import stamp

        def ask(question):
            lead = f"{stamp()} {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=lead, input=question)
        """,
        files,
    )
