import json

import pytest

from support import LONG

RULE = "breakpoint-unsupported-block"
MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
KEY, VALUE = '"prompt_cache_breakpoint"', '{"mode": "explicit"}'
BLOCK = '{"type": "input_text", "text": RULES}'
MARKED = f'{{"type": "input_text", "text": RULES, {KEY}: {VALUE}}}'
APP = f"""\
BLOCK = {BLOCK}
BLOCKS = [BLOCK]
MARK = {{{KEY}: {VALUE}}}
def ask(q):
    head = %s
    client.responses.create(model="gpt-5.6-sol", input=[head, {{"role": "user", "content": q}}])
"""


def message(content, more=""):
    return f'{{"role": "developer", "content": {content}{more}}}'


ON_MESSAGE = f", {KEY}: {VALUE}"


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        (message("RULES", ON_MESSAGE), message(f"[{MARKED}]")),
        (message(f"[{BLOCK}]", ON_MESSAGE), message(f"[{MARKED}]")),
        (message("[BLOCK]", ON_MESSAGE), message(f"[{{**BLOCK{ON_MESSAGE}}}]")),
        (message("BLOCKS", ON_MESSAGE), message(f"[*BLOCKS[:-1], {{**BLOCKS[-1]{ON_MESSAGE}}}]")),
        (message("RULES", ", **MARK"), message(f"[{BLOCK[:-1]}, **MARK}}]")),
        (message(f"[{BLOCK}]", ", **MARK"), message(f"[{BLOCK[:-1]}, **MARK}}]")),
        (
            f'dict(role="developer", prompt_cache_breakpoint={VALUE}, content=RULES)',
            f'dict(role="developer", content=[{MARKED}])',
        ),
        (
            f"{message('RULES')}\n    head[{KEY}] = {VALUE}",
            f"""{message("RULES")}
    head["content"] = [
        {{
            "type": "input_text",
            "text": head["content"],
            {KEY}: {VALUE},
        }},
    ]""",
        ),
    ],
)
def test_the_marker_moves_onto_the_last_block(fixer, written, fixed):
    is_elsewhere = "BLOCK" in written or "MARK" in written
    fixer.write(APP % written).fixes(RULE, unsafe=is_elsewhere)
    assert fixer.text() == APP % fixed
    assert fixer.sent()["input"] == [
        {"role": "developer", "content": [{"type": "input_text", "text": LONG, **MARK}]},
        {"role": "user", "content": "Why?"},
    ]


def test_comments_and_quotes_stay(fixer):
    app = """\
def ask(q):
    claude.messages.create(model='claude-sonnet-5', max_tokens=9, messages=[
        {
            'role': 'user',
            'content': [
                {
                    'type': 'text',
                    'text': RULES%s  # The handbook.%s
                },
            ],
            %s# Cache it.
        },
        {'role': 'user', 'content': q},
    ])
"""
    marker = "'cache_control': {'type': 'ephemeral'}"
    fixer.write(app % ("", "", f"{marker},  ")).fixes(RULE)
    assert fixer.text() == app % (",", f"\n{' ' * 20}{marker}", "")
    assert fixer.sent()["messages"][0] == {
        "role": "user",
        "content": [{"type": "text", "text": LONG, "cache_control": {"type": "ephemeral"}}],
    }


def test_it_needs_a_review_if_the_code_reads_the_content(fixer):
    written = message("RULES", ON_MESSAGE) + '; print(head["content"].upper())'
    fixer.write(APP % written).fixes(RULE, unsafe=True)


@pytest.mark.parametrize(
    "written",
    [
        message("load()", ON_MESSAGE),
        message("RULES", ON_MESSAGE).replace("developer", "assistant"),
        message(f"RULES if q else [{BLOCK}]", ON_MESSAGE),
        f"{message('RULES')}\n    for _ in q:\n        head[{KEY}] = {VALUE}",
    ],
)
def test_it_stays_if_no_block_is_sure_to_take_it(fixer, written):
    fixer.write(APP % written).declines(RULE)


def test_a_message_that_a_gateway_shares_stays(fixer):
    app = f"""
import litellm
HEAD = {{"role": "system", "content": RULES{ON_MESSAGE}}}
def ask(q):
    turns = [HEAD, {{"role": "user", "content": q}}]
    client.chat.completions.create(model="gpt-5.6-sol", messages=turns)
def other(q):
    turns = [HEAD, {{"role": "user", "content": q}}]
    litellm.completion(model="claude-sonnet-4-6", messages=turns)
"""
    fixer.write(app).declines(RULE)


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"separators": ",:"}])
@pytest.mark.parametrize("content", [LONG, [{"type": "text", "text": LONG}]], ids=["text", "list"])
def test_the_marker_moves_in_json(fixer, style, content):
    def body(head):
        return {"model": "gpt-5.6-sol", "messages": [head, {"role": "user", "content": "Hi"}]}

    written = body({"role": "system", "content": content, **MARK})
    fixer.project.write({"r.json": json.dumps(written, **style)})
    fixer.fixes(RULE)
    fixed = body({"role": "system", "content": [{"type": "text", "text": LONG, **MARK}]})
    assert fixer.path("r.json").read_text() == json.dumps(fixed, **style)
