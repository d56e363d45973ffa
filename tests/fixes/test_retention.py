import json
from textwrap import dedent

import pytest

DEPRECATED, INVALID = "deprecated-retention", "invalid-cache-option"
CALL = 'client.responses.create(model="gpt-5.6-sol", input=q'


def asking(body):
    return "def ask(q):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        (f'{CALL}, prompt_cache_retention="24h")', f"{CALL})"),
        (f'{CALL}, prompt_cache_retention=("24h"),)', f"{CALL},)"),
        (f'{CALL},\n    prompt_cache_retention="24h")', f"{CALL})"),
        (f'{CALL},\n    prompt_cache_retention="24h",\n)', f"{CALL},\n)"),
        (f'{CALL},\n    prompt_cache_retention="24h",  # A day.\n)', f"{CALL},\n    # A day.\n)"),
        (f'{CALL},  # Why.\n    prompt_cache_retention="24h")', f"{CALL}  # Why.\n    )"),
        (f'{CALL}, extra_body={{"prompt_cache_retention": "24h"}})', f"{CALL})"),
        (
            'client.responses.create(prompt_cache_retention="24h", model="gpt-5.6-sol", input=q)',
            f"{CALL})",
        ),
        (
            f'more = {{"prompt_cache_retention": "24h"}}\n{CALL}, **more)',
            f"more = {{}}\n{CALL}, **more)",
        ),
        (
            f'more = dict(prompt_cache_retention="24h")\n{CALL}, **more)',
            f"more = dict()\n{CALL}, **more)",
        ),
        (
            f'more = {{}}\nmore["prompt_cache_retention"] = "24h"\n{CALL}, **more)',
            f"more = {{}}\n{CALL}, **more)",
        ),
        (
            f'more = {{}}\nif q:\n    more["prompt_cache_retention"] = "24h"\n{CALL}, **more)',
            f"more = {{}}\nif q:\n    pass\n{CALL}, **more)",
        ),
    ],
)
def test_24h_is_dropped_in_each_spelling(fixer, written, fixed):
    fixer.write(asking(written)).fixes(DEPRECATED)
    assert fixer.text() == asking(fixed)
    assert fixer.sent() == {"model": "gpt-5.6-sol", "input": "Why?"}


def test_only_the_branch_of_the_new_model_loses_it(fixer):
    sample = """
        def ask(q, new=True):
            model = "gpt-5.6-sol" if new else "gpt-6-sol"
            client.responses.create(model=model, input=q, prompt_cache_retention="24h")
            client.responses.create(model="gpt-5.4", input=q, prompt_cache_retention="24h")
    """
    fixer.write(sample).fixes(DEPRECATED)
    assert fixer.text() == dedent(sample)[1:].replace(', prompt_cache_retention="24h"', "", 1)


def test_a_frameworks_optional_keyword_is_dropped(fixer):
    sample = """
        from agents import Agent, ModelSettings
        settings = ModelSettings(prompt_cache_retention="24h")
        agent = Agent(name="a", instructions="Help.", model="gpt-5.6-sol", model_settings=settings)
    """
    fixer.write(sample).fixes(DEPRECATED, unsafe=True)
    assert "settings = ModelSettings()\n" in fixer.text()


@pytest.mark.parametrize(
    "sample",
    [
        """
        import os
        def ask(q):
            model = os.getenv("MODEL", "gpt-5.6-sol")
            client.responses.create(model=model, input=q, prompt_cache_retention="24h")
        """,
        """
        def ask(q, model="gpt-5.6-sol"):
            client.responses.create(model=model, input=q, prompt_cache_retention="24h")
        """,
        """
        def ask(q, old):
            model = "gpt-5.4" if old else "gpt-5.6-sol"
            client.responses.create(model=model, input=q, prompt_cache_retention="24h")
        """,
        """
        def ask(q, **given):
            body = {"model": "gpt-5.6-sol", "input": q, "prompt_cache_retention": "24h", **given}
            client.responses.create(**body)
        """,
        asking(f'{CALL}, prompt_cache_retention="in_memory")'),
        asking(
            f'more = {{"prompt_cache_retention": "24h"}}\n{CALL}, **more)\n'
            'print(more["prompt_cache_retention"])'
        ),
        f"""
        from dataclasses import asdict, dataclass
        @dataclass
        class More:
            prompt_cache_retention: str
        def ask(q):
            {CALL}, **asdict(More(prompt_cache_retention="24h")))
        """,
    ],
)
def test_it_stays_where_dropping_it_could_change_something(fixer, sample):
    fixer.write(sample).declines(DEPRECATED)


@pytest.mark.parametrize("old", [0, 3, 10])
def test_an_old_model_among_very_many_is_not_overlooked(fixer, old):
    models = [f"gpt-5.{minor}-sol" for minor in range(6, 16)]
    models.insert(old, "gpt-5.4")
    picks = "".join(f'elif q == "{name}": model = "{name}"\n' for name in models)
    call = 'client.responses.create(model=model, input=q, prompt_cache_retention="24h")'
    fixer.write(asking(f'model = "gpt-6-sol"\n{picks[2:]}{call}')).declines(DEPRECATED)


def test_an_assumed_model_is_not_enough(fixer):
    fixer.project.write({"pyproject.toml": '[tool.prefixlint]\nmodel = "gpt-5.6-sol"'})
    call = 'client.responses.create(model=pick(), input=q, prompt_cache_retention="24h")'
    fixer.write(asking(call)).declines(DEPRECATED)


@pytest.mark.parametrize("named", [(), ("app.py",)])
def test_a_dict_that_an_older_model_shares_stays(fixer, named):
    older = """
        from app import MORE, client
        def other(q):
            client.responses.create(model="gpt-5.4", input=q, **MORE)
    """
    app = 'MORE = {"prompt_cache_retention": "24h"}\n' + asking(f"{CALL}, **MORE)")
    fixer.write(app, older=older).declines(DEPRECATED, *named)


def test_a_fix_that_uncovers_an_error_is_dropped(fixer):
    app = asking(
        'base = {"prompt_cache_retention": "in_memory"}\n'
        f'{CALL}, **{{**base, "prompt_cache_retention": "24h"}})\n'
        f'{CALL}, prompt_cache_retention="24h")'
    )
    result = fixer.write(app).project.run("check", "--fix", "--unsafe-fixes")
    assert result.stderr == (
        "prefixlint: app.py:4: not fixed: the result would have a new `deprecated-retention` "
        "error\nFixed 1 finding.\n"
    )
    assert fixer.text() == app.replace(', prompt_cache_retention="24h"', "")


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"indent": "\t"}, {"separators": ",:"}])
def test_json_keeps_its_layout(fixer, position, style):
    kept = [("model", "gpt-5.6-sol"), ("input", "Hi # there")]
    entries = [*kept[:position], ("prompt_cache_retention", "24h"), *kept[position:]]
    fixer.project.write({"r.json": json.dumps(dict(entries), **style).encode()})
    fixer.fixes(DEPRECATED)
    assert fixer.text("r.json") == json.dumps(dict(kept), **style)


def test_each_batch_line_is_judged_by_its_own_model(fixer):
    def batch(*bodies):
        lines = ({"url": "/v1/responses", "body": {"input": "Hi", **body}} for body in bodies)
        return "".join(f"{json.dumps(line)}\n" for line in lines)

    new, day = {"model": "gpt-5.6-sol"}, {"prompt_cache_retention": "24h"}
    old = {"model": "gpt-5.4", **day}
    fixer.project.write({"batch.jsonl": batch(new | day, old, new | day)})
    fixer.fixes(DEPRECATED)
    assert fixer.text("batch.jsonl") == batch(new, old, new)


OLD = 'client.responses.create(model="gpt-5.4", input=q'


@pytest.mark.parametrize(
    "sample",
    [
        asking(f"{OLD}, prompt_cache_retention='in-memory')"),
        asking(f'{OLD}, extra_body={{"prompt_cache_retention": "in-memory"}})'),
        asking(f'more = {{}}\nmore["prompt_cache_retention"] = "in-memory"\n{OLD}, **more)'),
        'KEEP = "in-memory"\n' + asking(f"{OLD}, prompt_cache_retention=KEEP)"),
        f'def ask(q, keep="in-memory"):\n    {OLD}, prompt_cache_retention=keep)\n',
    ],
)
def test_in_memory_is_spelled_right(fixer, sample):
    fixer.write(sample).fixes(INVALID, unsafe="keep=" in sample)
    assert fixer.text() == sample.replace("in-memory", "in_memory")
    assert fixer.sent()["prompt_cache_retention"] == "in_memory"


def test_in_memory_is_spelled_right_in_json(fixer):
    body = '{"model": "gpt-5.4", "input": "in-memory", "prompt_cache_retention": "in%smemory"}'
    fixer.project.write({"r.json": body % "-"})
    fixer.fixes(INVALID)
    assert fixer.text("r.json") == body % "_"


def test_a_constant_with_another_use_keeps_its_spelling(fixer):
    app = 'MODE = "in-memory"\n' + asking(f"{OLD}, prompt_cache_retention=MODE)")
    fixer.write(app, store="from app import MODE\nopen_store(MODE)").declines(INVALID)


@pytest.mark.parametrize("model", ["gpt-5.5", "gpt-5.6-sol"])
def test_a_model_that_refuses_both_spellings_gets_no_fix(fixer, model):
    call = f'client.responses.create(model="{model}", input=q, prompt_cache_retention="in-memory")'
    fixer.write(asking(call)).declines(INVALID)
