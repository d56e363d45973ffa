"""What changes from one round of a loop to the next."""


def test_the_item_of_a_loop_that_sends_once_for_each(example):
    example(
        r"""
        def grade(path):
            for row in json.loads(Path(path).read_text()):
                text = "%s\n\n%s" % (row["body"], RULES)  # warning[variable-before-stable]
                client.responses.create(model="gpt-5.4", input=text)
        """,
        clean=[{'(row["body"], RULES)': '(RULES, row["body"])'}],
    )


def test_a_loop_over_a_fixed_list(example):
    example(
        """
        def translate(question):
            for tongue in ("French", "Dutch"):
                text = f"Answer in {tongue}. {RULES}"
                client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_document_ahead_of_many_questions(example):
    example(
        r"""
        def study(path, questions):
            document = Path(path).read_text()
            for question in questions:
                text = f"{RULES}\n{document}\n{question}"
                client.responses.create(model="gpt-5.4", input=text)
        """,
    )


def test_work_that_is_gathered(example):
    example(
        """
        async def grade(essay):
            return client.responses.create(
                model="gpt-5.4", input=essay + RULES  # warning[variable-before-stable]
            )

        async def main(essays):
            return await asyncio.gather(*(grade(essay) for essay in essays))
        """,
        clean=[{"essay + RULES": "RULES + essay"}],
    )


def test_the_number_of_the_attempt(example):
    example(
        """
        def ask(question):
            for attempt in range(3):
                text = f"Attempt {attempt + 1}. {RULES}"  # warning[variable-before-stable]
                reply = client.responses.create(model="gpt-5.4", instructions=text, input=question)
                if reply.output_text:
                    return reply
        """,
        clean=[{"Attempt {attempt + 1}. {RULES}": "{RULES} Attempt {attempt + 1}."}],
    )


def test_the_number_of_the_chunk(example):
    example(
        """
        def digest(chunks):
            for number, chunk in enumerate(chunks, 1):
                text = f"Part {number} of {len(chunks)}. {RULES}"  # warning[variable-before-stable]
                client.responses.create(model="gpt-5.4", instructions=text, input=chunk)
        """,
        clean=[{"Part {number} of {len(chunks)}. {RULES}": "{RULES} Part {number}."}],
    )


def test_the_previous_segment_of_a_stream(example):
    example(
        r"""
        def translate(lines):
            previous = ""
            for line in lines:
                text = f"Before: {previous}\n{RULES}"  # warning[variable-before-stable]
                reply = client.responses.create(model="gpt-5.4", instructions=text, input=line)
                previous = reply.output_text
        """,
        clean=[{"Before: {previous}\\n{RULES}": "{RULES}\\nBefore: {previous}"}],
    )
