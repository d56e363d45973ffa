"""What `map` says that a fix is worth, from the code alone."""

import re

import pytest

from mapping import app, atlas, maps, send
from traffic import words

PER_USER = send("gpt-5.6-sol", 'f"{user.name}{RULES}"')
PER_CALL = send("gpt-5.6-sol", 'f"{uuid4()}{RULES}"')


def chat(system="RULES", turns="*history", model="gpt-5.6-sol"):
    messages = f'[{{"role": "system", "content": {system}}}, {turns}]'
    return f'client.chat.completions.create(model="{model}", messages={messages})'


def saved(project, *options):
    return atlas(project, *options)["totals"]["saving"]["tokens"]


def ranked(report):
    return [(row["path"], row["saving"]["tokens"], row["standing"]) for row in report["findings"]]


def asking(size, word, model="gpt-5.6-sol"):
    call = send(model, f'f"{{uuid4()}}{words(size, word)}"')
    return f"from uuid import uuid4\n\ndef ask(question):\n    {call}\n"


@pytest.mark.parametrize(("turns", "conversations"), [("1", 1000), ("10", 100), ("5000", 1)])
def test_a_value_of_the_session_costs_one_write_a_conversation(project, turns, conversations):
    app(project, PER_USER, arguments="user, question")
    assert saved(project, "--turns", turns) == (conversations - 1) * 2300


def test_a_value_of_the_call_costs_the_same_at_any_length_of_conversation(project):
    app(project, PER_CALL)
    assert saved(project) == saved(project, "--turns", "1") == 999 * 2300


def test_the_defaults_are_stated(project):
    app(project, PER_USER, arguments="user, question")
    assert "1,000 calls of each prompt, in conversations of 10 turns" in project.run("map").stdout
    assert "▓" * 50 in project.run("map").stdout


def test_a_history_that_is_read_back(project):
    app(project, chat(), arguments="history")
    [shown] = maps(project, "--calls", "3", "--turn-tokens", "400")
    today = 2000 * 1.25 + (2000 * 0.1 + 400 * 1.25) + (2400 * 0.1 + 400 * 1.25)
    assert shown["cost"] == {"uncached": 7200, "today": today, "fixed": today}


def test_a_history_behind_a_value_of_the_call_is_part_of_the_loss(project):
    app(project, chat('f"{uuid4()}{RULES}"'), arguments="history")
    [shown] = maps(project, "--calls", "3", "--turn-tokens", "400")
    assert shown["cost"] == {"uncached": 7200, "today": 9000, "fixed": 3940}


def test_a_sliding_window_loses_only_the_history(project):
    new = 'history.append({"role": "user", "content": question})'
    app(project, new, chat(turns="*history[-20:]"), arguments="history, question")
    [row] = atlas(project, "--calls", "10")["findings"]
    lost = sum(range(0, 900, 100)) * 1.15
    assert (row["rule"], row["saving"]["tokens"]) == ("history-rewritten", pytest.approx(lost))


def test_a_key_for_each_user_starts_each_conversation_cold(project):
    call = send("gpt-5.6-sol", rest="input=question, prompt_cache_key=user.id")
    [shown] = maps(app(project, call, arguments="user, question"))
    assert shown["cost"]["today"] == 100 * 2500 + 900 * 200


def test_unknown_sizes_give_a_lower_bound(project):
    app(project, "import os", send("gpt-5.6-sol", """f"{uuid4()}{RULES}{os.environ['A']}\""""))
    saving = atlas(project, "--price", "2")["totals"]["saving"]
    assert saving == {"tokens": 999 * 2300, "dollars": 4.5954, "lower_bound": True}


def test_a_prefix_that_may_be_cached_already_is_no_part_of_the_bound(project):
    system = f"""f"{words(500, "red")}{{os.environ['A']}}{{uuid4()}}{{RULES}}\""""
    app(project, "import os", send("gpt-5.4", system))
    assert saved(project) == pytest.approx(999 * 0.9 * (2432 - 500))


def test_a_prefix_that_may_be_too_short_has_a_saving_on_that_condition(project):
    call = send("gpt-5.6-sol", """f"{uuid4()}{RULES}{os.environ['A']}\"""")
    app(project, "import os", call, size=600)
    assert project.run("map", "--price", "2").stdout.splitlines()[1] == (
        "   ≥ 0         warning[variable-before-stable]  app.py:9  "
        "$1.38 if the prefix reaches the minimum"
    )


def test_an_unknown_model_has_a_saving_in_tokens_until_it_has_a_price(project):
    app(project, send("desk", 'f"{uuid4()}{RULES}"'))
    assert "Fixing all saves 1,798,200 tokens of 2,000,000 tokens." in project.run("map").stdout
    assert "Fixing all saves $3.60 of $4.00." in project.run("map", "--price", "desk=2").stdout


def test_the_last_unknown_part_changes_if_nothing_else_does(project):
    app(project, chat('f"{RULES}{manifest}"', ""), arguments="manifest")
    assert maps(project)[0]["cost"]["today"] == 1000 * 2500


def test_findings_are_ranked_by_money_and_tests_come_last(project):
    files = {
        "cheap.py": asking(6000, "red", "gpt-5.6-luna"),
        "dear.py": asking(2000, "blue"),
        "tests/test_desk.py": asking(9000, "boat"),
    }
    options = "--price", "gpt-5.6-luna=1", "--price", "10", "--calls", "11"
    report = atlas(project.write(files), *options)
    assert ranked(report) == [
        ("dear.py", 23_000, "counted"),
        ("cheap.py", 69_000, "counted"),
        ("tests/test_desk.py", 103_500, "test"),
    ]
    assert [shown["path"] for shown in report["requests"]] == [row[0] for row in ranked(report)]
    assert report["totals"]["saving"]["dollars"] == 0.299
    assert "leave out: 1 in test code." in project.run("map").stdout


def test_a_project_inside_a_folder_of_tests_is_no_test_code(project):
    project.write({"tests/demo/app.py": asking(2000, "red"), "tests/demo/pyproject.toml": ""})
    assert [shown["standing"] for shown in maps(project)] == ["counted"]


def test_a_template_and_the_call_that_sends_it_count_once(project):
    template = f'SYSTEM = "{{now}} You are a clerk. Keep to these rules. {words(2000)}."'
    prompts = f"""
        from datetime import datetime
        {template}

        def system_prompt():
            return SYSTEM.format(now=datetime.now())
    """
    caller = "from texts import system_prompt\n\ndef ask(question):\n    "
    project.write({"texts.py": prompts, "app.py": caller + send("gpt-5.4", "system_prompt()")})
    report = atlas(project)
    assert [shown["standing"] for shown in report["requests"]] == ["counted", "second_sighting"]
    assert report["totals"]["saving"] == report["requests"][0]["saving"]


def test_a_finding_that_does_not_bear_on_the_prefix_saves_nothing(project):
    rest = 'input=question, prompt_cache_retention="24h"'
    report = atlas(app(project, send("gpt-5.6-sol", 'f"{uuid4()}{RULES}"', rest)))
    assert [(row["rule"], row["saving"]["tokens"]) for row in report["findings"]] == [
        ("variable-before-stable", 999 * 2300),
        ("deprecated-retention", 0),
    ]


def test_the_page_opens_with_the_table_whose_rows_lead_to_their_maps(project):
    project.write({"a.py": asking(2000, "red"), "b<i>.py": asking(3000, "blue")})
    page = project.run("map", "--format", "html").stdout
    links = [("map-1", "b&lt;i&gt;.py:4"), ("map-2", "a.py:4")]
    assert re.findall(r'<a href="#(.*?)">(.*?)</a>', page) == links
    assert re.findall(r'<section id="(.*?)">\s*<header>\s*<h2>(\S*)', page) == links
    assert page.index("<table>") < page.index('class="bar"')


def test_a_migration_shows_the_cost_before_and_after(project):
    app(project, send("gpt-5.6-sol"))
    options = "--migrate-to", "gpt-6.2-sol", "--price", "gpt-5.6-sol=4", "--price", "2"
    assert project.run("map", *options).stdout.splitlines()[:4] == [
        "before  after  once fixed  request   model today",
        " $0.81  $4.00       $0.20  app.py:8  gpt-5.6-sol",
        "",
        "On gpt-6.2-sol the input cost goes from $0.81 to $4.00, 394% more than today. "
        "Once fixed it is $0.20, 75% less than today.",
    ]
    [shown] = maps(project, *options)
    assert (shown["before"]["model"], shown["model"]) == ("gpt-5.6-sol", "gpt-6.2-sol")
    assert "from $0.81 to $4.00" in project.run("map", *options, "--format", "html").stdout


def test_a_migration_keeps_two_models_of_one_call_apart_and_leaves_other_vendors(project):
    pick = 'model = "gpt-5.4" if hard else "gpt-4.1"'
    call = "client.responses.create(model=model, instructions=RULES, input=question)"
    other = 'client.messages.create(model="claude-sonnet-4-6", system=RULES, messages=question)'
    app(project, pick, call, other, arguments="question, hard")
    found = maps(project, "--migrate-to", "gpt-5.6-sol")
    assert {(shown["before"] and shown["before"]["model"], shown["model"]) for shown in found} == {
        ("gpt-5.4", "gpt-5.6-sol"),
        ("gpt-4.1", "gpt-5.6-sol"),
        (None, "claude-sonnet-4-6"),
    }
