"""How long each kind of value lives, and what that does to the text after it."""


def test_settings_last_for_the_process(example):
    example(
        """
        import platform, socket
        REGION = os.environ["REGION"]

        def ask(question):
            where = (
                f"{REGION} {platform.system()} {socket.gethostname()} {os.getenv('STAGE', 'dev')}"
            )
            return client.responses.create(
                model="gpt-5.4", instructions=where + RULES, input=question
            )
        """,
    )


def test_an_id_made_in_the_constructor_lasts_for_the_session(example):
    example(
        r"""
        class Desk:
            def __init__(self):
                self.ref = uuid.uuid4().hex

            def ask(self, question):
                text = "Session " + self.ref + "\n" + RULES  # warning[variable-before-stable]
                return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"uuid.uuid4().hex": '"front desk"'}],
    )


def test_a_default_factory_of_a_dataclass(example):
    example(
        """
        @dataclass
        class Call:
            question: str
            trace: str = field(default_factory=lambda: str(uuid.uuid4()))

        def ask(question):
            call = Call(question)
            text = f"[{call.trace}] {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=call.question)
        """,
        clean=[{"[{call.trace}] {RULES}": "{RULES} [{call.trace}]"}],
    )


def test_a_choice_among_the_members_of_an_enum(example):
    example(
        """
        import enum

        class Tone(str, enum.Enum):
            WARM = "warm"
            BRIEF = "brief"

        def ask(question, voice: Tone = Tone.WARM):
            text = f"Be {voice.value}. {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_the_profile_of_a_user(example):
    example(
        r"""
        def ask(user, question):
            text = f"You are with {user.first_name}.\n{RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{'f"You are': 'RULES + f"You are', '\\n{RULES}"': '"'}],
    )


def test_a_value_of_a_context_variable(example):
    example(
        """
        from contextvars import ContextVar
        request_id = ContextVar("request_id")

        def ask(question):
            text = f"Request {request_id.get()}. {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_short_user_prompt_gets_nothing(example):
    example(
        r"""
        def title(article):
            text = f"Here is an article: {article}\nGive it a title of five words."
            return client.responses.create(model="gpt-5.4", input=text)
        """,
    )


def test_an_unknown_value_is_no_evidence(example):
    example(
        """
        from vendor import branding

        def ask(question):
            text = f"{branding.banner()} {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_cached_function_is_read_once(example):
    example(
        """
        @functools.lru_cache(maxsize=1)
        def opening():
            return f"Build {uuid.uuid4()}. {RULES}"  # note[variable-before-stable]

        def ask(question):
            return client.responses.create(model="gpt-5.4", instructions=opening(), input=question)
        """,
    )


def test_lifetimes_in_the_configuration(example):
    example(
        """
        from vendor import flags

        def ask(question):
            text = f"Flags: {flags.current()}. {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        files={
            "pyproject.toml": """
            [tool.prefixlint]
            lifetimes = { "vendor.flags.current" = "call" }
            """,
        },
        clean=[{'"call"': '"process"'}],
    )


def test_duplicates_removed_through_a_set(example):
    example(
        r"""
        def ask(config, question):
            names = list(set(config.skills))  # warning[unordered-content]
            text = f"Skills: {names}\n{RULES}"
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"list(set(config.skills))": "list(dict.fromkeys(config.skills))"}],
    )


def test_a_name_ahead_of_the_rules_in_the_constructor(example):
    example(
        """
        class Chat:
            def __init__(self, customer_name):
                self.turns = [{
                    "role": "system",
                    "content": f"Help {customer_name}. {RULES}",  # warning[variable-before-stable]
                }]

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                return client.chat.completions.create(model="gpt-5.4", messages=self.turns)
        """,
        clean=[{"Help {customer_name}. {RULES}": "{RULES} Help {customer_name}."}],
    )


def test_sections_that_a_list_of_functions_makes(example):
    example(
        r"""
        def clock():
            return f"Now: {datetime.now()}"  # warning[variable-before-stable]

        def rules():
            return RULES

        SECTIONS = [clock, rules]

        def ask(question):
            text = "\n\n".join(filter(None, (section() for section in SECTIONS)))
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"[clock, rules]": "[rules, clock]"}],
    )


def test_sections_that_are_sorted_by_priority(example):
    example(
        r"""
        def ask(question):
            sections = [
                (20, RULES), (10, f"Now: {datetime.now()}")  # warning[variable-before-stable]
            ]
            text = "\n".join(body for _, body in sorted(sections, key=lambda pair: pair[0]))
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"(10,": "(30,"}],
    )
