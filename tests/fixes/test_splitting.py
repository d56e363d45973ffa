import json

import pytest

from support import LONG

RULE = "missing-breakpoint"
MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
CALL = 'client.responses.create(model="gpt-5.6-sol", input=%s)'


def asking(body):
    return "def ask(question):\n    " + body + "\n"


def blocks(head, tail, kind="input_text", mark=MARK):
    return [{"type": kind, "text": head, **mark}, {"type": kind, "text": tail}]


@pytest.mark.parametrize(
    ("written", "head", "tail"),
    [
        ('f"{RULES} Q: {question}!"', 'f"{RULES} Q: "', 'f"{question}!"'),
        ('RULES + "\\n" + question', 'RULES + "\\n"', "question"),
        ("(RULES + question) + '.'", "(RULES)", "(question) + '.'"),
        ("RULES + f'{question!s:>9}'", "RULES", "f'{question!s:>9}'"),
        ('RULES + ("é" f"😀{question}")', 'RULES + ("é" "😀")', '(f"{question}")'),
        ('f"@LONG@ {{a}} \\N{BULLET}{question}"', '"@LONG@ {a} \\N{BULLET}"', 'f"{question}"'),
        ('rf"@LONG@\\d{question}\\d"', 'r"@LONG@\\d"', 'rf"{question}\\d"'),
        ('f"""@LONG@\n"{question}" """', '"""@LONG@\n""" \'"\'', 'f"""{question}" """'),
        ('"@LONG@" f"{question}" "."', '"@LONG@"', 'f"{question}" "."'),
        ("RULES  # Fixed.\n    + question", "RULES", "(# Fixed.\n    question)"),
    ],
)
def test_the_halves_read_as_the_whole_did(fixer, written, head, tail):
    whole = fixer.write(asking(CALL % written)).sent()["input"]
    fixer.fixes(RULE, unsafe=True)
    content = (
        f'{{"type": "input_text", "text": {head}, {json.dumps(MARK)[1:-1]}}}, '
        f'{{"type": "input_text", "text": {tail}}}'
    )
    assert fixer.text() == asking(CALL % f'[{{"role": "user", "content": [{content}]}}]')
    [message] = fixer.sent()["input"]
    rest = message["content"][1]["text"]
    assert message == {"role": "user", "content": blocks(whole.removesuffix(rest), rest)}
    assert rest.lstrip().startswith("Why?")


def test_hundreds_of_adjacent_strings_are_cut(fixer):
    written = "\n".join(f'    "{word} "' for word in LONG.split()[:1200]) + ' f"Q: {question}"'
    whole = fixer.write(asking(CALL % f"({written})")).sent()["input"]
    fixer.fixes(RULE, unsafe=True)
    assert fixer.sent()["input"][0]["content"] == blocks(whole.removesuffix("Why?"), "Why?")


@pytest.mark.parametrize(
    "body",
    [
        CALL % '[{"role": "user", "content": RULES + question}]',
        CALL % '[dict(role="user", content=RULES + question)]',
        CALL % '[{"role": "user", "content": [{"type": "input_text", "text": RULES + question}]}]',
        CALL % '[{"role": "user", "content": [{"type": "input_text", "text": RULES}, '
        '{"type": "input_text", "text": question}]}]',
        "text = RULES + question\n    " + CALL % "text",
        "text = (\n        RULES\n        + question\n    )\n"
        "    assert text == RULES + question\n    " + CALL % "text",
        'body = {}\n    body["input"] = RULES + question\n    '
        'client.responses.create(model="gpt-5.6-sol", **body)',
    ],
)
def test_the_text_is_split_wherever_it_is_written(fixer, body):
    fixer.write(asking(body)).fixes(RULE, unsafe=True)
    assert fixer.sent()["input"] == [{"role": "user", "content": blocks(LONG, "Why?")}]


def test_chat_gets_its_own_block_type(fixer):
    messages = '[{"role": "user", "content": RULES + question}]'
    fixer.write(asking(f'client.chat.completions.create(model="gpt-6-sol", messages={messages})'))
    fixer.fixes(RULE, unsafe=True)
    assert fixer.sent()["messages"] == [{"role": "user", "content": blocks(LONG, "Why?", "text")}]


def test_anthropics_system_text_is_marked(fixer):
    call = 'claude.messages.create(model="claude-sonnet-5", max_tokens=9, system=RULES, '
    fixer.write(asking(call + 'messages=[{"role": "user", "content": question}])'))
    fixer.fixes(RULE, unsafe=True)
    marked = {"type": "text", "text": LONG, "cache_control": {"type": "ephemeral"}}
    assert fixer.sent()["system"] == [marked]


@pytest.mark.parametrize(
    "sample",
    [
        asking(CALL % '(RULES + "{q}").format(q=question)'),
        asking(CALL % '"".join([RULES, question])'),
        asking(CALL % '"Intro. " + "".join([RULES, question])'),
        "def send(head, question):\n    "
        + CALL % "head + question"
        + "\ndef one(question):\n    send(RULES, question)"
        + '\ndef two(question):\n    send("Hi", question)',
        asking(
            'model = "gpt-5.4" if len(question) > 9 else "gpt-5.6-sol"\n    '
            "client.responses.create(model=model, input=RULES + question)"
        ),
    ],
)
def test_text_stays_whole_if_no_one_cut_is_right(fixer, sample):
    fixer.write(sample).declines(RULE)


def test_sibling_fixtures_are_all_cut_at_one_line_end(fixer):
    head = f'{LONG} "Olá" 😀\n'
    questions = ["Q: What is the fare?", "Q: What is the time?", "Q: Where is the office?"]

    def lines(content):
        bodies = (
            {"model": "gpt-5.6-sol", "input": [{"role": "user", "content": content(question)}]}
            for question in questions
        )
        return "".join(f"{json.dumps(body)}\n" for body in bodies)

    fixer.project.write({"log.jsonl": lines(lambda question: head + question)})
    fixer.fixes(RULE, unsafe=True)
    assert fixer.path("log.jsonl").read_text() == lines(lambda question: blocks(head, question))
