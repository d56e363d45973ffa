"""The index finds the function that a call means, however the program is wired."""

import textwrap

import pytest

# Each wiring leads `self.voice.say(...)`, or the like, to this backend.
BACKEND = """
    class Hosted{bases}:
        def say(self, lead, rest):
            return client.responses.create(model="gpt-5.4", instructions=lead, input=rest)
"""
TEXT = 'text = f"At {time.time()}. {RULES}"  # warning[variable-before-stable]'
WIRINGS = {
    "an abstract base": """
        import abc

        class Voice(abc.ABC):
            @abc.abstractmethod
            def say(self, lead, rest): ...

        @BACKEND(Voice)@

        def serve(voice: Voice, question):
            @TEXT@
            return voice.say(text, question)
    """,
    "a protocol": """
        from typing import Protocol

        class Voice(Protocol):
            def say(self, lead, rest): ...

        @BACKEND@

        @dataclass
        class Desk:
            voice: Voice | None

            def serve(self, question):
                @TEXT@
                return self.voice.say(text, question)
    """,
    "the site of a constructor": """
        @BACKEND@

        class Desk:
            def __init__(self, part):
                self.part = part

            def serve(self, question):
                @TEXT@
                return self.part.say(text, question)

        def build():
            return Desk(Hosted())
    """,
    "a factory": """
        @BACKEND@

        class Mute:
            def say(self, lead, rest):
                return ""

        def make(kind):
            if kind == "mute":
                return Mute()
            if kind == "hosted":
                return Hosted()
            raise ValueError(kind)

        def serve(question):
            @TEXT@
            return make(os.environ["VOICE"]).say(text, question)
    """,
    "a registry that is filled later": """
        KINDS = {}

        @BACKEND@

        def install():
            KINDS["hosted"] = Hosted

        def serve(question):
            @TEXT@
            return KINDS[os.environ["VOICE"]]().say(text, question)
    """,
    "a registry that a decorator fills": """
        KINDS = {}

        def known_as(name):
            def enter(cls):
                KINDS[name] = cls
                return cls

            return enter

        @known_as("hosted")
        @BACKEND@

        def serve(question):
            @TEXT@
            return KINDS.get(os.environ["VOICE"])().say(text, question)
    """,
    "a backend that is set from outside": """
        @BACKEND@

        class Desk:
            part = None

            def serve(self, question):
                @TEXT@
                return self.part.say(text, question)

        def connect(desk: Desk):
            desk.part = Hosted()
    """,
    "a class passed as a value": """
        @BACKEND@

        def once(kind, lead, rest):
            return kind().say(lead, rest)

        def serve(question):
            @TEXT@
            return once(Hosted, text, question)
    """,
    "a method of the SDK passed as a value": """
        def timed(action, **arguments):
            return action(**arguments)

        def serve(question):
            @TEXT@
            timed(client.responses.create, model="gpt-5.4", instructions=text, input=question)
    """,
    "a method of the SDK kept in an attribute": """
        class Desk:
            def __init__(self):
                self.go = client.responses.create

            def serve(self, question):
                @TEXT@
                return self.go(model="gpt-5.4", instructions=text, input=question)
    """,
    "a decorated sender": """
        def logged(function):
            @functools.wraps(function)
            def inner(*args, **kwargs):
                print(function.__name__)
                return function(*args, **kwargs)

            return inner

        @logged
        def say(lead, rest):
            return client.responses.create(model="gpt-5.4", instructions=lead, input=rest)

        def serve(question):
            @TEXT@
            return say(text, question)
    """,
}
STEADY = [{"{time.time()}": "the quay"}]


@pytest.mark.parametrize("code", WIRINGS.values(), ids=WIRINGS)
def test_a_clock_reaches_the_send_through(example, code):
    code = textwrap.dedent(code).replace("@TEXT@", TEXT)
    for bases in ("", "(Voice)"):
        backend = textwrap.dedent(BACKEND).strip().format(bases=bases)
        code = code.replace(f"@BACKEND{bases}@", backend)
    example(code, clean=STEADY)


@pytest.mark.parametrize(
    "importing",
    ["from desk import hosted", "import desk.hosted as hosted"],
)
def test_a_lazy_import(example, importing):
    example(
        f"""
        def serve(question):
            {importing}
            {TEXT}
            return hosted.say(text, question)
        """,
        files={
            "desk/__init__.py": "",
            "desk/hosted.py": """
            def say(lead, rest):
                from openai import OpenAI

                return OpenAI().responses.create(model="gpt-5.4", instructions=lead, input=rest)
            """,
        },
        clean=STEADY,
    )


def test_a_namesake_of_a_known_type_is_not_the_sender(example):
    example(
        f"""
        class Hosted:
            def say(self, lead, rest):
                return client.responses.create(model="gpt-5.4", instructions=lead, input=rest)

        class Loudspeaker:
            def say(self, lead, rest):
                print(lead, rest)

        def serve(voice: Hosted, question):
            {TEXT}
            return voice.say(text, question)
        """,
        clean=[{"voice: Hosted": "voice: Loudspeaker"}],
    )


def test_text_that_is_set_from_outside(example):
    example(
        """
        class Desk:
            banner = ""

            def serve(self, question):
                text = self.banner + RULES
                return client.responses.create(model="gpt-5.4", instructions=text, input=question)

        def handle(desk: Desk, question):
            desk.banner = f"At {time.time()}. "  # warning[variable-before-stable]
            return desk.serve(question)
        """,
        clean=STEADY,
    )


SAY = """
def say(lead, rest):
    return client.responses.create(model="gpt-5.4", instructions=lead, input=rest)
"""


def test_one_caller_among_forty(example):
    others = [f"def desk{n}(q):\n    return say('Desk {n}.', q)\n" for n in range(40)]
    others.insert(31, f"def serve(q):\n    {TEXT}\n    return say(text, q)\n")
    example(SAY + "".join(others), clean=STEADY)


def test_one_branch_among_twenty(example):
    branches = [f"    elif port == {n}:\n        text = 'Port {n}.'\n" for n in range(20)]
    branches.insert(17, f"    elif port == 99:\n        {TEXT}\n")
    opening = "def serve(port, q):\n    if not port:\n        return None\n"
    example(f"{SAY}{opening}{''.join(branches)}    return say(text, q)\n", clean=STEADY)


def test_a_send_that_is_six_calls_away(example):
    relays = [f"def relay{n + 1}(a, b):\n    return relay{n}(a, b)\n" for n in range(5)]
    serve = f"def serve(q):\n    {TEXT}\n    return relay5(text, q)\n"
    example(SAY.replace("say", "relay0") + "".join(relays) + serve, clean=STEADY)


@pytest.mark.parametrize("parameter", ["mark: str = Depends(trace)"])
def test_a_value_from_a_dependency_of_fastapi(example, parameter):
    example(
        f"""
        from typing import Annotated
        from fastapi import Depends, FastAPI

        web = FastAPI()

        def trace():
            return uuid.uuid4().hex

        @web.post("/ask")
        def ask(question: str, {parameter}):
            text = f"Ref {{mark}}. {{RULES}}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"uuid.uuid4().hex": 'os.environ["PORT_NAME"]'}],
    )


def test_a_value_in_the_state_of_a_graph(example):
    example(
        """
        from langgraph.graph import StateGraph

        def prepare(state):
            return {"mark": datetime.now().isoformat()}

        def answer(state):
            text = f"Ref {state['mark']}. {RULES}"  # warning[variable-before-stable]
            reply = client.responses.create(model="gpt-5.4", instructions=text, input=state["ask"])
            return {"reply": reply.output_text}

        graph = StateGraph(dict)
        graph.add_node("prepare", prepare)
        graph.add_node("answer", answer)
        graph.add_edge("prepare", "answer")
        """,
        clean=[{"datetime.now().isoformat()": '"north quay"'}],
    )


def test_the_first_of_many_chat_models_at_one_call(example):
    example("""
        from langchain_anthropic import ChatAnthropic
        from langchain_openai import ChatOpenAI

        def chat_model(settings):
            if settings.vendor == "anthropic":
                return ChatAnthropic(model=settings.model)
            if settings.vendor == "openai":
                return ChatOpenAI(model=settings.model)
            if settings.vendor == "local":
                return ChatOpenAI(model=settings.model, base_url=settings.url)
            return ChatOpenAI(model=settings.model, base_url=settings.other_url)

        def chat(settings):
            model, turns = chat_model(settings), [("system", RULES)]
            while True:
                turns.append({"role": "user", "content": input()})
                turns.append(model.invoke(turns))  # warning[missing-breakpoint]
        """)
