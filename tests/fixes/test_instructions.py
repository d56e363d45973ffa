import json

import pytest

from support import LONG

RULE, MISPLACED = "uncached-instructions", "breakpoint-on-instructions"
MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
QUESTION = {"role": "user", "content": "Why?"}
CALL = 'client.responses.create(model="gpt-6.2-sol"'


def developer(text=LONG, mark=MARK):
    return {"role": "developer", "content": [{"type": "input_text", "text": text, **mark}]}


def asking(body, parameters="q"):
    return f"def ask({parameters}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def test_the_message_is_laid_out_like_the_call(fixer):
    fixer.write(asking(f"{CALL},\n    instructions=RULES,  # Fixed.\n    input=q,\n)"))
    fixer.fixes(RULE, unsafe=True)
    assert fixer.text() == asking(
        f"""{CALL},
    # Fixed.
    input=[
        {{
            "role": "developer",
            "content": [
                {{
                    "type": "input_text",
                    "text": RULES,
                    "prompt_cache_breakpoint": {{"mode": "explicit"}},
                }},
            ],
        }},
        {{"role": "user", "content": q}},
    ],
)"""
    )


@pytest.mark.parametrize(
    "body",
    [
        f"{CALL}, instructions=RULES, input=q)",
        f'{CALL}, input=[{{"role": "user", "content": q}}], instructions="@LONG@")',
        f'turns = [{{"role": "user", "content": q}}]\n{CALL}, instructions=RULES, input=turns)\n'
        "assert len(turns) == 1",
        f'body = {{"instructions": RULES, "input": f"{{q}}"}}\n{CALL}, **body)',
        f'body = {{"input": q}}\nbody["instructions"] = RULES\n{CALL}, **body)',
        f'{CALL}, input=q, extra_body={{"instructions": RULES}})',
    ],
)
def test_instructions_become_the_first_message(fixer, body):
    fixer.write(asking(body)).fixes(RULE, unsafe=True)
    assert fixer.sent() == {"model": "gpt-6.2-sol", "input": [developer(), QUESTION]}


def test_a_declared_list_is_spread(fixer):
    fixer.write(asking(f"{CALL}, instructions=RULES, input=q)", "q: list[dict]"))
    fixer.fixes(RULE, unsafe=True)
    assert fixer.sent(f"ask([{QUESTION}])")["input"] == [developer(), QUESTION]


def test_per_call_text_stays_in_instructions(fixer):
    body = f'{CALL}, instructions=f"{{RULES}} Trace: {{uuid.uuid4().version}}.", input=q)'
    fixer.write("import uuid\n" + asking(body)).fixes(RULE, unsafe=True)
    assert fixer.sent() == {
        "model": "gpt-6.2-sol",
        "instructions": "4.",
        "input": [developer(f"{LONG} Trace: "), QUESTION],
    }


def test_there_is_no_marker_if_a_possible_model_refuses_it(fixer):
    body = 'model = "gpt-5.4" if old else "gpt-6.2-sol"\n'
    body += "client.responses.create(model=model, instructions=RULES, input=q)"
    fixer.write(asking(body, "q, old")).project.run("check", "--fix", "--unsafe-fixes")
    assert fixer.project.brief() == ["app.py:4 note[missing-breakpoint]"]
    assert fixer.sent("ask('Why?', True)")["input"] == [developer(mark={}), QUESTION]


@pytest.mark.parametrize(
    "written",
    [
        '[{"type": "input_text", "text": RULES, %s}]',
        '[{"type": "text", "text": RULES, %s}]',
        '{"text": RULES, %s}',
    ],
)
def test_marked_instructions_move_with_their_marker(fixer, written):
    given = written % json.dumps(MARK)[1:-1]
    call = f'client.responses.create(model="gpt-5.6-sol", instructions={given}, input=q)'
    fixer.write(asking(call)).fixes(MISPLACED, unsafe=True)
    assert fixer.sent() == {"model": "gpt-5.6-sol", "input": [developer(), QUESTION]}


@pytest.mark.parametrize(
    "body",
    [
        f"{CALL}, instructions=RULES, input=q, previous_response_id=last)",
        f"{CALL}, instructions=RULES, input=q, conversation=last)",
        f'more = {{}}\nif last:\n    more["previous_response_id"] = last\n'
        f"{CALL}, instructions=RULES, input=q, **more)",
        f"{CALL}, instructions=RULES, input=q, **last)",
        f'import uuid\n{CALL}, instructions=f"{{uuid.uuid4()}} {{RULES}}", input=q)',
        f'body = {{"input": q}}\nif last:\n    body["instructions"] = RULES\n{CALL}, **body)',
        f'turns = []\nbody = {{"instructions": RULES, "input": turns}}\n'
        f'turns.append({{"role": "user", "content": q}})\n{CALL}, **body)',
        "from agents import Agent, Runner\n"
        'Runner.run_sync(Agent(name="a", model="gpt-6.2-sol", instructions=RULES), input=q)',
    ],
)
def test_instructions_stay_where_moving_them_would_be_wrong(fixer, body):
    fixer.write(asking(body, "q, last")).declines(RULE)


def test_all_lines_of_a_batch_are_fixed_but_the_continued_one(fixer):
    def batch(*bodies):
        lines = ({"url": "/v1/responses", "body": {"model": "gpt-6.2-sol", **b}} for b in bodies)
        return "".join(f"{json.dumps(line)}\n" for line in lines)

    old = [{"instructions": LONG, "input": "Why?"}, {"instructions": LONG, "input": [QUESTION]}]
    continued = {**old[0], "previous_response_id": "resp_1"}
    fixer.project.write({"batch.jsonl": batch(*old, continued)})
    fixer.project.run("check", "--fix", "--unsafe-fixes")
    new = {"input": [developer(), QUESTION]}
    assert fixer.path("batch.jsonl").read_text() == batch(new, new, continued)


@pytest.mark.parametrize("given", ["Why?", [QUESTION]])
def test_indented_json_stays_indented(fixer, given):
    fixer.project.write({"r.json": {"model": "gpt-6.2-sol", "instructions": LONG, "input": given}})
    fixer.fixes(RULE, unsafe=True)
    fixed = {"model": "gpt-6.2-sol", "input": [developer(), QUESTION]}
    assert fixer.path("r.json").read_text() == json.dumps(fixed, indent=2)


def test_the_line_in_which_fixtures_differ_stays_in_instructions(fixer):
    def body(instructions, given):
        return {"model": "gpt-6.2-sol", "instructions": instructions, "input": given}

    cases = ["Case 101", "Case 102", "Case 200"]
    fixer.project.write({"r.json": [body(f"{LONG}\n{case}", "Why?") for case in cases]})
    fixer.fixes(RULE, unsafe=True)
    fixed = [body(case, [developer(f"{LONG}\n"), QUESTION]) for case in cases]
    assert json.loads(fixer.path("r.json").read_text()) == fixed
