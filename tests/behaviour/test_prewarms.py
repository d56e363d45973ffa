"""A prewarm and the live requests that it is meant for."""


def test_a_prewarm_without_the_tools(example):
    example(
        """
        PREFIX = {"type": "input_text", "text": RULES, "prompt_cache_breakpoint": EXPLICIT}
        OPENING = {"role": "developer", "content": [PREFIX]}

        def warm():
            client.responses.create(  # warning[prewarm-mismatch]
                model="gpt-6-sol", input=[OPENING], prompt_cache_options={"prewarm": True}
            )

        def ask(question):
            turn = {"role": "user", "content": question}
            return client.responses.create(model="gpt-6-sol", tools=[FARES], input=[OPENING, turn])
        """,
        clean=[{"input=[OPENING],": "input=[OPENING], tools=[FARES],"}],
    )


def test_a_prewarm_of_another_model(example):
    example(
        """
        SYSTEM = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]

        def send(model, text, limit):
            turns = [{"role": "user", "content": text}]
            return claude.messages.create(
                model=model,  # warning[prewarm-mismatch]
                max_tokens=limit, system=SYSTEM, messages=turns
            )

        def warm():
            send("claude-sonnet-4-5", "warm up", 0)

        def ask(question):
            return send("claude-sonnet-4-6", question, 500)
        """,
        clean=[{"4-5": "4-6"}],
    )


def test_a_prewarm_that_strips_its_text(example):
    example(
        r"""
        def opening(text):
            block = {"type": "input_text", "text": text, "prompt_cache_breakpoint": EXPLICIT}
            return {"role": "developer", "content": [block]}

        TEXT = "\n@LONG@\n"  # warning[prewarm-mismatch]

        def warm():
            client.responses.create(
                model="gpt-6-sol",
                input=[opening(TEXT.strip())],
                prompt_cache_options={"prewarm": True},
            )

        def ask(question):
            turn = {"role": "user", "content": question}
            return client.responses.create(model="gpt-6-sol", input=[opening(TEXT), turn])
        """,
        clean=[{".strip()": ""}],
    )


def test_a_prewarm_with_a_small_output_and_the_same_prefix(example):
    example(
        """
        BLOCK = {"type": "text", "text": RULES, "cache_control": EPHEMERAL}

        def send(text, limit):
            turns = [{"role": "user", "content": text}]
            return claude.messages.create(
                model="claude-opus-5", system=[BLOCK], messages=turns, max_tokens=limit
            )

        def main():
            send("warm up", 0)
            send(input(), 900)
        """,
    )
