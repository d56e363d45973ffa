"""Gemini in Python, held against what each library sends."""

import pytest

from agreement import layouts_of

SDK = """
    from google import genai
    from google.genai import types
    client = genai.Client()
    MODEL = "gemini-2.5-flash"
    def store():
        return client.caches.create(model=MODEL, config={"contents": HANDBOOK})
    def answer(question, name):
        config = types.GenerateContentConfig(cached_content=name)
        return client.models.generate_content(model=MODEL, contents=question, config=config)
"""
CLIENT = SDK.partition("    def store")[0]


@pytest.mark.parametrize(
    "contents",
    [
        "question",
        "[HANDBOOK, question]",
        "[types.Part.from_text(text=HANDBOOK), types.Part(text=question)]",
        '[types.UserContent("Hi"), types.ModelContent(parts=[{"text": "Yes?"}]), question]',
        '[types.Content(role="user", parts=[types.Part.from_text(text=question)])]',
        '[{"role": "model", "parts": [{"text": "Yes?"}]}, {"text": question}]',
    ],
)
def test_contents(compare, contents):
    code = f"""
    def ask(question):
        return client.models.generate_content(model=MODEL, contents={contents})
    """
    assert compare(CLIENT, code).layout.request.api.name == "gemini"


@pytest.mark.parametrize(
    "config",
    [
        "config = types.GenerateContentConfig(system_instruction=HANDBOOK, tools=[fares])",
        'config = {"system_instruction": [HANDBOOK, "Be brief."], "temperature": 0}',
        "config = types.GenerateContentConfig(); config.system_instruction = HANDBOOK",
        "config = dict(system_instruction=types.Content(parts=[types.Part(text=HANDBOOK)]))",
        'one = types.FunctionDeclaration(name="book", description="Books."); '
        'config = {"tools": [types.Tool(function_declarations=[one, {"name": "pay"}])]}',
    ],
)
def test_config(compare, config):
    code = f"""
    def ask(question):
        {config}
        return client.models.generate_content(model=MODEL, contents=question, config=config)
    """
    assert compare(CLIENT, code).layout.request.whole


def test_a_chat(compare):
    code = """
    def ask(question):
        chat = client.chats.create(model=MODEL, config={"system_instruction": HANDBOOK})
        return chat.send_message(question)
    """
    assert compare(CLIENT, code).layout.has_history


def test_interactions(compare):
    code = """
    def ask(question):
        return client.interactions.create(model=MODEL, input=question, system_instruction=HANDBOOK)
    """
    assert compare(CLIENT, code).layout.request.api.name == "interactions"


def test_vertex(compare):
    code = """
    from google import genai
    def ask(question):
        client = genai.Client(vertexai=True, api_key="test")
        return client.models.generate_content(model="gemini-3.8-flash", contents=question)
    """
    assert compare(code).layout.minimum == 6144


def test_langchain_drops_what_may_not_go_beside_a_cache(compare, project):
    code = """
    from langchain_google_genai import ChatGoogleGenerativeAI
    def ask(question):
        model = ChatGoogleGenerativeAI(model="gemini-2.5-flash"{})
        return model.bind_tools([fares]).invoke([("system", HANDBOOK), ("user", question)])
    """
    assert compare(code.format("")).layout.minimum == 2048
    project.write({"app.py": code.format(', cached_content="cachedContents/a"')})
    assert project.brief() == []


def test_a_clock(announced):
    code = """
    async def injected(gemini, question):
        text = f"{datetime.now()} {HANDBOOK}"  # warning[variable-before-stable]
        config = {"system_instruction": text}
        await gemini.aio.models.generate_content(model=MODEL, contents=question, config=config)

    def question_first(question):
        parts = [question, HANDBOOK]  # warning[variable-before-stable]
        return client.models.generate_content_stream(model=MODEL, contents=parts)

    def older_sdk(question):
        import google.generativeai as older
        system = f"{datetime.now()} Hello. {HANDBOOK}"  # warning[variable-before-stable]
        return older.GenerativeModel(MODEL, system_instruction=system).generate_content(question)
    """
    announced(CLIENT, code)


def test_a_window(announced):
    code = """
    class Desk:
        def __init__(self):
            self.turns = []

        def ask(self, question):
            self.turns.append(types.Content(role="user", parts=[types.Part(text=question)]))
            turns = self.turns[-20:]  # warning[history-rewritten]
            reply = client.models.generate_content(model=MODEL, contents=turns)
            self.turns.append(reply.candidates[0].content)
    """
    announced(CLIENT, code)


def test_beside_a_stored_cache(announced):
    code = """
    def always(question, name):
        config = {"cached_content": name, "tools": [fares]}  # error[unsupported-cache-option]
        return client.models.generate_content(model=MODEL, contents=question, config=config)

    def either(question, name):
        config = {"cached_content": name} if name else {"system_instruction": HANDBOOK}
        return client.models.generate_content(model=MODEL, contents=question, config=config)

    def by_two_tests(question, store, is_inline):
        config = types.GenerateContentConfig(
            cached_content=store.name if store else None,
            system_instruction=HANDBOOK if is_inline else None,
        )
        return client.models.generate_content(model=MODEL, contents=question, config=config)

    def passed_on(question, name=None, system=None):
        config = types.GenerateContentConfig(cached_content=name, system_instruction=system)
        return client.models.generate_content(model=MODEL, contents=question, config=config)

    def unless_there_is_one(question, name):
        config = types.GenerateContentConfig(
            cached_content=name, system_instruction=None if name else HANDBOOK
        )
        return client.models.generate_content(model=MODEL, contents=question, config=config)
    """
    announced(CLIENT, code)


@pytest.mark.parametrize(
    "code",
    [
        "def ask(q):\n return answer(q, store().name)",
        "def ask(q):\n made = store()\n said = answer(q, made.name)\n"
        " client.caches.delete(name=made.name)\n return said",
        "def ask(qs):\n for q in qs:\n  made = store()\n  answer(q, made.name)",
    ],
)
def test_a_cache_for_one_call(announced, code):
    marked = SDK.replace("HANDBOOK})", "HANDBOOK})  # warning[volatile-cache-key]")
    announced(marked, code)


@pytest.mark.parametrize(
    "code",
    [
        "MADE = store()\ndef ask(q):\n return answer(q, MADE.name)",
        "def ask(qs):\n made = store()\n return [answer(q, made.name) for q in qs]",
        "def ask(a, b):\n made = store()\n return answer(a, made.name), answer(b, made.name)",
        "def ask(q):\n made = store()\n return made.name, answer(q, made.name)",
        "def ask(q, db):\n made = store()\n db.save(made.name)\n return answer(q, made.name)",
        "class Desk:\n def open(self, q):\n  self.made = store()\n  answer(q, self.made.name)",
        "class Desk:\n made = None\n def ask(self, q):\n  if self.made is None:\n"
        "   self.made = store()\n  return answer(q, self.made.name)",
        "import functools\n@functools.cache\ndef kept():\n return store()\n"
        "def ask(q):\n return answer(q, kept().name)",
        "def ask(q):\n made = store()\n"
        " chat = client.chats.create(model=MODEL, config={'cached_content': made.name})\n"
        " while True:\n  chat.send_message(input())",
    ],
)
def test_a_cache_that_is_shared(announced, project, code):
    announced(SDK, code)
    assert any(
        s.block.type == "stored cache" for each in layouts_of(project.root) for s in each.segments
    )


def test_system_text_from_a_turn_that_a_count_picks(announced):
    code = """
    from memory import tail
    def ask(history):
        config = {"system_instruction": f"{tail(len(history))[0].content} {HANDBOOK}"}
        return client.models.generate_content(model=MODEL, contents=history, config=config)
    """
    announced(CLIENT, code)
