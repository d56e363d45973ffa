"""Each program runs against the real SDK before and after `--fix`."""

import json

import pytest

from support import LONG

DEPRECATED, INVALID = "deprecated-retention", "invalid-cache-option"
MISPLACED, UNORDERED = "breakpoint-unsupported-block", "unordered-content"
DAY = 'prompt_cache_retention="24h"'
SEND = f"client.responses.create(model=%s, input=q, {DAY})"


def asking(body, head=""):
    return f"{head}\ndef ask(q):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def changed_by_fix(fixer, rule):
    before = fixer.bodies()
    fixer.fixes(rule)
    return before, fixer.bodies()


@pytest.mark.parametrize(
    "app",
    [
        asking(SEND % '"gpt-5.6-sol"'),
        asking(SEND % "MODEL", 'MODEL = "gpt-5.6-sol"'),
        asking('model = "gpt-5.6-sol"\nif q:\n    model = "gpt-6-sol"\n' + SEND % "model"),
        asking(
            'body = {"model": "gpt-5.6-sol", "prompt_cache_retention": "24h"}\n'
            'body["input"] = q\nclient.responses.create(**body)'
        ),
        asking(
            'client.responses.create(model="gpt-5.6-sol", input=q, **MORE)\n'
            'client.responses.create(model="gpt-6-sol", input=q, **MORE)',
            'MORE = {"prompt_cache_retention": "24h", "store": False}',
        ),
    ],
)
def test_only_the_retention_goes(fixer, app):
    fixer.write(app, reader="import app\nprint(app.MODEL)\nMODEL = 1")
    before, after = changed_by_fix(fixer, DEPRECATED)
    assert {body.pop("prompt_cache_retention") for body in before} == {"24h"}
    assert after == before


BOT = f"""
class Bot:
    model = "gpt-5.6-sol"
    def send(self, q):
        {SEND % "self.model"}
"""
HELPER = f"def send(model, q='Hi'):\n    {SEND % 'model'}\n" + asking('send("gpt-5.6-sol", q)')
CONSTANT = asking(SEND % "MODEL", 'MODEL = "gpt-5.6-sol"')
OTHERS = "".join(f"def ask{n}(q):\n    send('gpt-5.6-sol', q)\n" for n in range(12))


@pytest.mark.parametrize(
    ("app", "other"),
    [
        (BOT, "from app import Bot\nclass Old(Bot):\n    model = 'gpt-4.1'"),
        (HELPER + OTHERS, "from app import send\ndef last(q):\n    send('gpt-4.1', q)"),
        (HELPER, "from app import send\ndef run(pool):\n    pool.map(send, ['gpt-4.1'])"),
        (HELPER, "from app import send\nsend.delay('gpt-4.1')"),
        (CONSTANT, "import app\ndef old():\n    app.MODEL = 'gpt-4.1'"),
        (CONSTANT, "import app\ndef old():\n    setattr(app, 'MODEL', 'gpt-4.1')"),
        (CONSTANT + "def configure(given):\n    globals().update(given)", ""),
        (CONSTANT + "from other import *", ""),
    ],
)
def test_the_retention_stays_if_anyone_can_replace_the_model(fixer, app, other):
    fixer.write(app, other=other)
    untouched = fixer.contents()
    fixer.project.run("check", "--fix", "--unsafe-fixes")
    assert fixer.contents() == untouched


def test_another_project_of_the_repository_can_replace_the_model_too(fixer):
    app = "from openai import OpenAI\nclient = OpenAI()\n" + CONSTANT
    other = "import bot\ndef old():\n    bot.MODEL = 'gpt-4.1'"
    fixer.project.write({"one/pyproject.toml": "", "one/bot/__init__.py": app})
    fixer.project.write({"two/pyproject.toml": "", "two/old.py": other})
    fixer.declines(DEPRECATED, "one")


def test_a_subclass_is_reported_on_and_left_alone(fixer):
    fixer.write(BOT).declines(DEPRECATED)


@pytest.mark.parametrize(
    "app",
    [
        asking(SEND % "MODEL", "from config import MODEL"),
        asking(
            'more = {"prompt_cache_retention": "24h"}\n'
            'client.responses.create(model="gpt-5.6-sol", input=q, **more)\nreturn more'
        ),
    ],
)
def test_it_needs_a_review_if_the_proof_leaves_the_file(fixer, app):
    fixer.write(app, config='MODEL = "gpt-5.6-sol"').fixes(DEPRECATED, unsafe=True)


def test_a_fixture_that_code_loads_needs_a_review(fixer):
    body = {"model": "gpt-5.6-sol", "input": "Hi", "prompt_cache_retention": "24h"}
    fixer.project.write({"r.json": body})
    fixer.write('load("r.json")').fixes(DEPRECATED, unsafe=True)


OLD = 'client.responses.create(model="gpt-5.4", input=q, prompt_cache_retention=%s)'


@pytest.mark.parametrize(
    "app",
    [
        asking(OLD % '"in-memory"'),
        asking(OLD % "KEEP", 'KEEP = "in-memory"'),
        asking(OLD % '"in-memory" if q else "24h"'),
    ],
)
def test_only_the_spelling_changes(fixer, app):
    [before], [after] = changed_by_fix(fixer.write(app), INVALID)
    assert before["prompt_cache_retention"] == "in-memory"
    assert after == before | {"prompt_cache_retention": "in_memory"}


@pytest.mark.parametrize(
    "app",
    [
        asking('keep = "in-memory"\n' + OLD % "keep" + '\nreturn "{keep}".format(**locals())'),
        asking(
            'more = {"prompt_cache_retention": "in-memory"}\nopen_store(**more)\n'
            'client.responses.create(model="gpt-5.4", input=q, **more)'
        ),
    ],
)
def test_a_spelling_that_goes_elsewhere_needs_a_review(fixer, app):
    fixer.write(app).fixes(INVALID, unsafe=True)


MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
HEAD = f'{{"role": "developer", "content": RULES, {json.dumps(MARK)[1:]}'
TURNS = f'[{HEAD}, {{"role": "user", "content": q}}]'
CALL = 'client.responses.create(model="gpt-5.6-sol", input=%s)'


@pytest.mark.parametrize(
    "app",
    [
        asking(CALL % TURNS),
        asking(f"turns = {TURNS}\nprint(len(turns))\n{CALL % 'turns'}"),
        asking(
            f'turns = []\nturns.append({HEAD})\nturns += [{{"role": "user", "content": q}}]\n'
            + CALL % "turns"
        ),
        asking(CALL % '[HEAD] + [{"role": "user", "content": q}]', f"HEAD = {HEAD}"),
        asking(
            f'body = {{"input": {TURNS}}}\nclient.responses.create(model="gpt-5.6-sol", **body)'
        ),
    ],
)
def test_only_the_marker_moves(fixer, app):
    [before], [after] = changed_by_fix(fixer.write(app), MISPLACED)
    assert before["input"][0] == {"role": "developer", "content": LONG, **MARK}
    before["input"][0] = {
        "role": "developer",
        "content": [{"type": "input_text", "text": LONG, **MARK}],
    }
    assert after == before


STORE = """
def save(turns):
    print("".join(turn["content"] for turn in turns))
    return turns
"""


@pytest.mark.parametrize(
    "body",
    [
        f"turns = {TURNS}\nsave(turns)\n{CALL % 'turns'}",
        f"{CALL % f'(turns := {TURNS})'}\nsave(turns)",
        f"turns = {TURNS}\n{CALL % 'turns'}\nreturn turns",
        f"turns = {TURNS}\nalias = [*turns]\n{CALL % 'turns'}\nsave(alias)",
        f"turns = ask.last = {TURNS}\n{CALL % 'turns'}",
        f"turns = {TURNS}\n{CALL % 'turns'}\nreturn lambda: turns",
        f"turns = {TURNS}\n{CALL % 'turns'}\nsave(locals()['turns'])",
        f"turns = {TURNS}\nseen = save([])\nseen.extend(turns)\n{CALL % 'turns'}",
    ],
)
def test_a_message_that_goes_elsewhere_needs_a_review(fixer, body):
    fixer.write(asking(body, "from store import save"), store=STORE).fixes(MISPLACED, unsafe=True)


def test_a_message_that_another_file_imports_needs_a_review(fixer):
    app = asking(CALL % '[HEAD, {"role": "user", "content": q}]', f"HEAD = {HEAD}")
    fixer.write(app, other="from app import HEAD as H\nshow(H)").fixes(MISPLACED, unsafe=True)


def test_content_that_a_caller_gives_needs_a_review(fixer):
    send = asking(CALL % TURNS.replace("RULES", "text")).replace("ask(q)", "send(q, text)")
    fixer.write(send + asking("send(q, RULES)")).fixes(MISPLACED, unsafe=True)


LISTING = 'client.responses.create(model="gpt-5.4", instructions=head + RULES, input=q)'
LINES = f'head = "".join(f"{{topic}}" for topic in TOPICS)\n{LISTING}'
TOPICS = 'TOPICS = {"c", "a", "b"}'


@pytest.mark.parametrize(
    "app",
    [
        asking(LINES, TOPICS),
        asking(f"assert 'a' in TOPICS and len(TOPICS)\n{LINES}", TOPICS),
        asking(f'TOPICS = {{"c"}}\nTOPICS.add("a")\nTOPICS |= {{"b"}}\n{LINES}'),
        asking(LINES, 'A = "a"\nTOPICS = frozenset(["c", A, "b"])'),
    ],
)
def test_only_the_order_of_the_set_changes(fixer, app):
    [before], [after] = changed_by_fix(fixer.write(app), UNORDERED)
    assert sorted(before["instructions"].removesuffix(LONG)) == ["a", "b", "c"]
    assert after == before | {"instructions": f"abc{LONG}"}


@pytest.mark.parametrize(
    ("app", "other"),
    [
        (asking(LINES, TOPICS), "from app import TOPICS\ndef more():\n    TOPICS.add(None)"),
        (asking(LINES, TOPICS) + "def more(topic):\n    register(TOPICS, topic)", ""),
        (asking(LINES, TOPICS) + "def chosen(number):\n    return list(TOPICS)[number]", ""),
    ],
)
def test_a_set_that_other_code_uses_needs_a_review(fixer, app, other):
    fixer.write(app, other=other).fixes(UNORDERED, unsafe=True)


def test_members_of_an_enum_are_never_compared(fixer):
    head = (
        'from enum import Enum\nclass Tool(Enum):\n    SEARCH = "search"\n    BOOK = "book"\n'
        "ENABLED = {Tool.SEARCH, Tool.BOOK}"
    )
    body = (
        'tools = [{"type": "function", "name": tool.value} for tool in ENABLED]\n'
        'client.responses.create(model="gpt-5.4", input=q, instructions=RULES, tools=tools)'
    )
    fixer.write(asking(body, head)).fixes("tools-unstable-order", unsafe=True)
    assert [tool["name"] for tool in fixer.sent()["tools"]] == ["book", "search"]
