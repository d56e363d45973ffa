"""Clocks, their resolution, and when they are read."""


def test_a_clock_is_read_at_the_resolution_of_its_format(example):
    example(
        """
        def ask(question):
            today = datetime.now().strftime("%d %B %Y, %H:%M")
            rules = f"{RULES}"
            opening = f"It is {today}. {rules}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=opening, input=question)
        """,
        clean=[{"It is {today}. {rules}": "{rules} It is {today}."}],
    )


def test_a_bare_date_is_a_note(example):
    example(
        """
        def ask(question):
            now = datetime.now(timezone.utc)
            opening = f"Today is {now:%A %d %B}. {RULES}"  # note[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=opening, input=question)
        """,
    )


def test_a_clock_read_at_import_is_a_note(example):
    example(
        """
        STARTED = datetime.now().isoformat()
        OPENING = f"Up since {STARTED}. {RULES}"  # note[variable-before-stable]

        def ask(question):
            return client.responses.create(model="gpt-5.4", instructions=OPENING, input=question)
        """,
    )


def test_a_clock_that_only_goes_to_the_log_and_the_metadata(example):
    example(
        """
        def ask(question):
            started, trace = time.time(), str(uuid.uuid4())
            print(f"{started} {trace} {RULES}")
            return client.responses.create(
                model="gpt-5.4", instructions=RULES, input=question, metadata={"trace": trace}
            )
        """,
    )


def test_a_script_that_asks_once_reads_its_clock_at_import(example):
    example(
        """
        now = datetime.now().isoformat()
        text = f"Now: {now}. {RULES}"  # note[variable-before-stable]
        print(
            client.responses.create(model="gpt-5.4", instructions=text, input=input()).output_text
        )
        """,
    )


def test_a_clock_behind_an_injected_function(example):
    example(
        """
        class Desk:
            def __init__(self, clock=datetime.now):
                self.clock = clock

            def ask(self, question):
                text = f"{self.clock():%H:%M:%S} {RULES}"  # warning[variable-before-stable]
                return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_dump_of_the_state_that_holds_a_clock(example):
    example(
        r"""
        def ask(question):
            state = {"port": "Hull", "at": datetime.now().isoformat()}
            text = (
                f"State: {json.dumps(state, indent=2)}\n{RULES}"  # warning[variable-before-stable]
            )
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"datetime.now().isoformat()": '"noon"'}],
    )
