"""`assert_reused` passes where the cache would be read, and else says where the requests part."""

import copy
import json
from unittest.mock import Mock

import openai
import pydantic
import pytest
from openai.types.chat import ChatCompletionMessage

from prefixlint.testing import assert_reused
from support import LONG

pytestmark = pytest.mark.usefixtures("project")
MARKED = {"cache_control": {"type": "ephemeral"}}
MODELS = [{"model": "gpt-5.4"}, {"model": "gpt-5.6-sol"}]
TALK = [f"This is what is said in turn number {n}." for n in range(9)]


def spoken(turns):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(turns)]


def gpt(system, *turns, model="gpt-5.6-sol", **fields):
    messages = [{"role": "system", "content": system}, *spoken(turns or ["Hi"])]
    return {"model": model, "messages": messages, **fields}


def claude(system, *turns, **fields):
    return {"model": "claude-sonnet-4-6", "system": system, "messages": spoken(turns), **fields}


def complaint(*bodies, **options):
    with pytest.raises(AssertionError) as raised:
        assert_reused(*bodies, **options)
    return [line.strip() for line in str(raised.value).splitlines()]


@pytest.mark.parametrize("model", MODELS)
def test_a_conversation_and_other_questions_pass(model):
    assert_reused(*(gpt(LONG, *TALK[:n], **model) for n in (1, 3, 5)))
    assert_reused(gpt(LONG, "When do we sail?", **model), gpt(LONG, "Is there a lift?", **model))


def test_what_follows_the_marker_may_change():
    stable = {"type": "text", "text": LONG, **MARKED}
    systems = ([stable, {"type": "text", "text": f"It is 09:1{n}."}] for n in (1, 2))
    assert_reused(*(claude(system, *TALK[:n]) for system, n in zip(systems, (1, 3), strict=True)))


def test_a_stored_conversation_passes():
    first = {"model": "gpt-5.6-sol", "input": gpt(LONG)["messages"]}
    assert_reused(first, {"model": "gpt-5.6-sol", "previous_response_id": "a", "input": "More"})


@pytest.mark.parametrize("model", MODELS)
def test_it_says_where_they_part_and_who_wrote_that(project, model):
    project.write({"prompts.py": 'x = f"The time at the desk is {now}."'})
    times = ("09:14", "09:14", "09:15")
    opening, *rest = complaint(
        *(gpt(f"The time at the desk is {time}.\n{LONG}", **model) for time in times)
    )
    assert opening.startswith("request 3 would not read what request 2 wrote: it reads 0 of its 1,")
    assert rest == [
        "input_changed at messages[0].content, character 29: "
        "nothing after the difference can be read",
        "the difference: a time, 09:14 then 09:15",
        "written at prompts.py:1",
    ]


def test_text_is_shown_only_on_request_and_masked():
    bodies = [gpt(f"Guest {name}, ada@lund.se. {LONG}") for name in ("Quill", "Brisk")]
    assert "Quill" not in "".join(complaint(*bodies))
    assert complaint(*bodies, excerpts=True)[-2].startswith("- Guest Quill, ***********. Rule 0")


@pytest.mark.parametrize(
    ("earlier", "later", "reason"),
    [
        (gpt(LONG, *TALK[:5]), gpt(LONG, *TALK[2:7]), "input_changed at messages[1].content"),
        (gpt(LONG, f"{TALK[0]} Hurry."), gpt(LONG, *TALK[:3]), "input_changed at messages[1]"),
        (
            claude(LONG, *TALK[:3], **MARKED),
            claude(LONG, TALK[0], "[cut]", *TALK[2:5], **MARKED),
            "input_changed at messages[1].content",
        ),
        (claude(LONG, "Hi"), claude(LONG, "Hi"), "no_breakpoint"),
        (gpt("Be brief."), gpt("Be brief."), "below_minimum"),
        (gpt(LONG), gpt("Fares rise. " * 600), "input_changed at messages[0].content"),
        (gpt(LONG), gpt(LONG, model="gpt-5.4"), "model_changed at model"),
        (
            gpt(LONG, extra_body={"prompt_cache_key": "a"}),
            gpt(LONG, extra_body={"prompt_cache_key": "b"}),
            "prompt_cache_key_changed at prompt_cache_key",
        ),
    ],
)
def test_a_miss_is_named(earlier, later, reason):
    assert complaint(earlier, later)[1].startswith(reason)


def test_what_an_sdk_takes_is_understood():
    class Fare(pydantic.BaseModel):
        price: int

    class Route(pydantic.BaseModel):
        port: str

    create = Mock()
    answer = ChatCompletionMessage(role="assistant", content=TALK[1])
    first, second = gpt(LONG, TALK[0]), gpt(LONG, *TALK[:3])
    create(**first, tools=openai.omit, response_format=Fare, timeout=openai.Timeout(5))
    turns = (*second["messages"][:2], answer, second["messages"][3])
    create(model=first["model"], messages=turns, tools=openai.NOT_GIVEN, response_format=Fare)
    assert_reused(*create.call_args_list)
    assert_reused(json.dumps(first), json.dumps(second).encode())
    changed = complaint(create.call_args, {**second, "response_format": Route})
    assert changed[1].startswith("text_format_changed")


def test_a_list_that_the_application_went_on_changing_proves_nothing():
    create, kept, turns = Mock(), [], gpt(LONG)["messages"]
    create.side_effect = lambda **kwargs: kept.append(copy.deepcopy(kwargs))
    for minute in (14, 15):
        turns[0]["content"] = f"It is 09:{minute}. {LONG}"
        create(model="gpt-5.4", messages=turns)
    assert "one and the same list" in complaint(*create.call_args_list)[0]
    assert complaint(*kept)[2] == "the difference: a time, 09:14 then 09:15"


@pytest.mark.parametrize(
    ("bodies", "message"),
    [
        ([], "reuse takes two requests or more, one in each argument, and got 0"),
        ([[gpt(LONG)] * 2], "reuse takes two requests or more, one in each argument, and got 1"),
        ([gpt(LONG), "Hi"], "request 2 is not the body of a request to a chat model"),
        ([None, gpt(LONG)], "request 1 is not the body of a request to a chat model"),
        ([gpt(LONG, model="desk")] * 2, "request 1: say under `deployments` which model `desk` is"),
    ],
)
def test_it_does_not_pass_what_it_cannot_judge(bodies, message):
    assert complaint(*bodies) == [message]


def test_deployments_come_from_the_configuration(project):
    project.write({"pyproject.toml": '[tool.prefixlint.deployments]\ndesk = "gpt-5.4"'})
    assert_reused(gpt(LONG, model="desk"), gpt(LONG, "When?", model="desk"))
