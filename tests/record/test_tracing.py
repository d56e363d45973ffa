"""A finding in a log is shown at the line that wrote the difference, or else that sent it."""

import json

import pytest
import yaml

from support import LONG
from traffic import lines

RULE = "warning[variable-before-stable]"
SENDER = "def send(body):\n    return post(body)\n"
SENT = [{"file": "sender.py", "line": 2}]


def request(system, *turns, caller=SENT):
    spoken = [
        {"role": ("user", "assistant")[n % 2], "content": text}
        for n, text in enumerate(turns or ["Hi"])
    ]
    body = {"model": "gpt-5.4", "messages": [{"role": "system", "content": system}, *spoken]}
    return {"prefixlint": 1, "caller": caller, "body": body}


def logged(project, form, files, values=("Ada Lund", "Bo Berg"), caller=SENT):
    requests = (request(f"{form.format(value)}\n{LONG}", caller=caller) for value in values)
    return project.write({**files, "sender.py": SENDER, "log.jsonl": lines(*requests)})


def pointed_at(project):
    [found] = project.findings("log.jsonl")
    line = (project.root / found["path"]).read_text().split("\n")[found["line"] - 1]
    return found["path"], line[found["column"] - 1 : found["end_column"] - 1]


@pytest.mark.parametrize(
    ("name", "text", "slot"),
    [
        ("a.py", 'x = f"The desk is open.\\nThe guest is {name}, so greet them."', "{name}"),
        ("a.py", "x = ('The desk is open.\\nThe '  # why\n  f'guest is {g[0]}, so')", "{g[0]}"),
        ("a.py", 'x = """\n    The desk is open.\n    The guest is %s, so greet them."""', "%s"),
        ("a.py", 'x = "The desk is open.\\nThe guest is " + name + ", so greet them."', "name"),
        ("a.py", 'x = "{} is open.\\nThe guest is {0!s}, so greet them."', "{0!s}"),
        ("a.py", 'x = f"{OPENING} {name}, so greet them."', "{name}"),
        ("a.j2", "{% if a %}The desk is open.{% endif %}\nThe guest is {{ g.n }}.", "{{ g.n }}"),
        ("a.yaml", "system: |\n  The desk is open.\n  The guest is $who, so greet", "$who"),
        ("a.json", '{"system": "The desk is open.\\nThe guest is {who}, so greet"}', "{who}"),
    ],
)
def test_the_slot_is_found_from_the_text_around_it(project, name, text, slot):
    logged(project, "The desk is open.\nThe guest is {}, so greet them.", {name: text})
    assert pointed_at(project) == (name, slot)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_as_windows_saves_it(project, encoding):
    template = "Välkommen.\r\nGästen är {{ guest }}.\r\n".encode(encoding)
    logged(project, "Välkommen.\nGästen är {}.", {"a.j2": template})
    assert project.brief("log.jsonl") == [f"a.j2:2 {RULE}"]


def test_of_several_slots_the_one_that_changes(project):
    template = "Harbour: {harbour}\nQueue: {length} waiting\nClerk: {clerk}\n"
    form = "Harbour: Visby\nQueue: about {} waiting\nClerk: Ada"
    logged(project, form, {"a.txt": template}, values=(12, 14))
    assert pointed_at(project) == ("a.txt", "{length}")


@pytest.mark.parametrize(
    ("template", "form", "place"),
    [
        ("Call {n}. {rules}", "Call {}.", "a.txt:1"),
        ("Name: {n}", "Name: Mr {}", "a.txt:1"),
        ("Call {n}. {rules}", "Caller: Ada, room {}.", "sender.py:2"),
        ("Call {n}. {rules}", "Call the desk on {}.", "sender.py:2"),
        ("Name: {n}. You write sea shanties.", "Name: {}.", "sender.py:2"),
    ],
)
def test_a_short_label_must_lead_into_the_difference(project, template, form, place):
    logged(project, form, {"a.txt": template}, values=(12, 14))
    assert project.brief("log.jsonl") == [f"{place} {RULE}"]
    assert f" at {place}\n" in project.run("replay", "log.jsonl").stdout


def test_the_innermost_of_two_templates(project):
    files = {"a.txt": "What we know of today: {facts}\n", "b.py": 'x = f"Waiting in line: {n}"'}
    logged(project, "What we know of today: Waiting in line: {}", files, values=(12, 14))
    assert pointed_at(project) == ("b.py", "{n}")


def test_a_difference_deep_in_a_long_value(project):
    notes = "The guest likes a window seat and travels with a bicycle. " * 5
    form = f"These are your notes:\n{notes}Last seen at gate {{}}.\nEnd of the notes."
    logged(project, form, {"a.md": "These are your notes:\n{notes}\nEnd of the notes."}, (1, 2))
    assert pointed_at(project) == ("a.md", "{notes}")


def test_copies_of_the_text_are_not_its_author(project):
    files = {
        "a.py": """
            # f"The guest of the desk is {old}."
            print(f"The guest of the desk is {name}.")
            x = f"The guest of the desk is {guest}."
        """,
        "README.md": "It says: The guest of the desk is Ada Lund.",
        "tests/test_a.py": 'x = f"The guest of the desk is {expected}."',
    }
    logged(project, "The guest of the desk is {}.", files)
    assert pointed_at(project) == ("a.py", "{guest}")


def test_twins_are_told_apart_by_the_callers_or_not_at_all(project):
    twins = dict.fromkeys(["a.py", "b.py"], 'x = f"The guest of the desk is {guest}."\nsend(x)')
    logged(project, "The guest of the desk is {}.", twins)
    assert project.brief("log.jsonl") == [f"sender.py:2 {RULE}"]
    logged(project, "The guest of the desk is {}.", twins, caller=[{"file": "b.py", "line": 2}])
    assert project.brief("log.jsonl") == [f"b.py:1 {RULE}"]


def test_a_section_that_only_one_request_has(project):
    section = "Answer in a single short sentence."
    project.write(
        {
            "a.py": f"if terse:\n    parts.append('{section}')",
            "log.jsonl": lines(request(f"{section} {LONG}"), request(LONG)),
        }
    )
    assert project.brief("log.jsonl") == ["a.py:2 warning[prefix-drift]"]


def test_a_sliding_window_is_blamed_on_the_call_and_not_on_the_question(project):
    turns = [f"This is what is said in turn number {n}." for n in range(9)]
    log = lines(request(LONG, *turns[:7]), request(LONG, *turns[2:]))
    files = {"a.py": 'x = f"This is what is said in turn number {n}."', "sender.py": SENDER}
    project.write({**files, "log.jsonl": log})
    assert project.brief("log.jsonl") == ["sender.py:2 warning[history-rewritten]"]


@pytest.mark.parametrize(
    ("file", "line", "place"),
    [
        ("desk/send.py", 2, "src/desk/send.py:2"),
        ("/srv/app/src/desk/send.py", 2, "src/desk/send.py:2"),
        ("C:\\app\\src\\desk\\send.py", 2, "src/desk/send.py:2"),
        ("library/send.py", 2, "sender.py:2"),
        ("library/sender.py", 1, "sender.py:2"),
        ("desk/send.py", 70, "sender.py:2"),
        ("../../etc/passwd", 1, "sender.py:2"),
    ],
)
def test_the_first_caller_that_is_in_the_project(project, file, line, place):
    callers = [{"file": file, "line": line}, *SENT]
    logged(project, "From a database: {}", {"src/desk/send.py": SENDER}, caller=callers)
    assert project.brief("log.jsonl") == [f"{place} {RULE}"]


def test_without_a_trace_it_stays_in_the_log(project):
    logged(project, "From a database: {}", {}, caller=[])
    assert project.brief("log.jsonl") == [f"log.jsonl:1 {RULE}"]


def test_the_report_shows_the_code_and_nothing_of_the_log(project):
    logged(project, "The guest is {}.", {"a.py": 'x = f"The guest is {name}."'})
    report = project.run("check", "log.jsonl").stdout
    assert '1 | x = f"The guest is {name}."' in report
    assert "= recorded at log.jsonl:1" in report
    assert "Ada" not in report


def test_a_comment_at_the_source_suppresses_it(project):
    code = 'x = f"The guest is {name}."  # prefixlint: ignore[variable-before-stable]'
    assert logged(project, "The guest is {}.", {"a.py": code}).brief() == []


def test_a_baseline_that_accepted_it_in_the_log_still_does(project):
    logged(project, "The guest is {}.", {}, caller=[])
    project.run("check", "--baseline", "accepted.txt", "--update-baseline")
    project.write({"a.py": 'x = f"The guest is {name}."'})
    assert project.brief() == [f"a.py:1 {RULE}"]
    assert project.brief("--baseline", "accepted.txt") == []


def test_a_fault_that_the_code_shows_too_is_reported_once(project):
    code = """
        import uuid
        def ask(text):
            system = f"This ticket is {uuid.uuid4()}.\\n@LONG@"
            return client.responses.create(model="gpt-5.4", instructions=system, input=text)
    """
    logged(project, "This ticket is {}.", {"a.py": code})
    assert project.brief("log.jsonl") == project.brief() == [f"a.py:3 {RULE}"]


def test_a_cassette_is_traced_as_a_log_is(project):
    bodies = (request(f"Gästen är {name}, så hälsa.\n{LONG}")["body"] for name in ("Ada", "Bo"))
    sent = {"method": "POST", "uri": "https://api.openai.com/v1/chat/completions"}
    interactions = [{"request": {**sent, "body": json.dumps(body)}} for body in bodies]
    cassette = yaml.safe_dump({"interactions": interactions, "version": 1})
    project.write({"a.txt": "Gästen är {name}, så hälsa.", "calls.yaml": cassette})
    assert project.brief() == [f"a.txt:1 {RULE}"]


def test_replay_names_the_same_line(project):
    logged(project, "The guest is {}.", {"a.py": '\n\nx = f"The guest is {name}."'})
    assert "\n  written at a.py:2\n" in project.run("replay", "log.jsonl").stdout
    logged(project, "From a database: {}", {})
    assert "\n  sent at sender.py:2\n" in project.run("replay", "log.jsonl").stdout


def test_an_executor_is_passed_over_for_the_code_that_uses_it(project):
    files = {"chat.py": "run(client.send, messages)", "main.py": "chat()"}
    callers = [*SENT, *({"file": name, "line": 1} for name in files)]
    logged(project, "From a database: {}", files, caller=callers)
    assert project.brief("log.jsonl") == [f"chat.py:1 {RULE}"]
    assert "= recorded at log.jsonl:1, called at main.py:1\n" in project.run("check").stdout


def claude_sessions(system, **marker):
    for second in (17, 18):
        blocks = [{"type": "text", "text": system.format(f"10:37:{second}"), **marker}]
        turns = [f"Question {second}?", "Noted.", "And then?"]
        for length in (1, 3):
            line = request("", *turns[:length])
            messages = line["body"]["messages"][1:]
            body = {"model": "claude-sonnet-4-6", "system": blocks, "messages": messages}
            yield {**line, "body": body}


def test_a_marker_is_blamed_on_the_clock_ahead_of_it(project):
    log = claude_sessions(f"{LONG}\nThe desk opened at {{}}", cache_control={"type": "ephemeral"})
    project.write({"a.py": 'x = f"The desk opened at {now()}"', "log.jsonl": lines(*log)})
    assert project.brief("log.jsonl") == ["a.py:1 warning[breakpoint-after-variable]"]


def test_what_one_call_does_wrong_in_every_session_is_reported_once(project):
    log = claude_sessions(f"{LONG}\nThe desk opened at {{}}")
    project.write({"sender.py": SENDER, "log.jsonl": lines(*log)})
    assert project.brief("log.jsonl") == ["sender.py:2 warning[missing-breakpoint]"]
