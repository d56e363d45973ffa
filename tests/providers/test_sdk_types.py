"""Our tables, held against the types of the installed `openai` and `anthropic` packages."""

from functools import cache
from typing import Literal, get_args, get_origin

import pytest
from anthropic.types import ContentBlockParam, MessageParam, Model, ToolParam
from anthropic.types.message_create_params import MessageCreateParamsBase
from openai.types import ChatModel
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolUnionParam
from openai.types.chat.completion_create_params import CompletionCreateParamsBase
from openai.types.responses.response_compact_params import ResponseCompactParams
from openai.types.responses.response_create_params import ResponseCreateParamsBase
from typing_extensions import get_type_hints, is_typeddict

from prefixlint.providers.anthropic import MESSAGES
from prefixlint.providers.anthropic.apis import REFUSING_BLOCKS
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.openai import CHAT, COMPACT, RESPONSES, apis
from prefixlint.providers.parameters import CACHE_PARAMETERS, KEY, OPTIONS, RETENTION
from prefixlint.providers.retention import SECONDS

REQUESTS = {
    RESPONSES: ResponseCreateParamsBase,
    COMPACT: ResponseCompactParams,
    CHAT: CompletionCreateParamsBase,
    MESSAGES: MessageCreateParamsBase,
}
OPENAI_APIS = [RESPONSES, COMPACT, CHAT]
BREAKPOINT, CACHE_CONTROL = CHAT.marking.key, MESSAGES.marking.key
fields = cache(get_type_hints)


def schema_of(api, name):
    return api.parameters.get(name) or api.marking.schema


def literals(hint):
    if get_origin(hint) is Literal:
        return set(get_args(hint))
    return {value for inner in get_args(hint) for value in literals(inner)}


def shapes(hint):
    """The typed dicts in a union or a list."""
    if is_typeddict(hint):
        return [hint]
    return [shape for inner in get_args(hint) for shape in shapes(inner)]


def within(hint):
    found = shapes(hint)
    for shape in found:
        found += [s for inner in fields(shape).values() for s in shapes(inner) if s not in found]
    return found


def types_of(candidates):
    return {kind for shape in candidates for kind in literals(fields(shape).get("type"))}


def marked(candidates, key=BREAKPOINT):
    return [shape for shape in candidates if key in fields(shape)]


def values_in_sdk(hint):
    [shape] = shapes(hint)
    return {key: literals(inner) for key, inner in fields(shape).items()}


def values_in_ours(api, name):
    properties = schema_of(api, name)["properties"]
    return {key: set(schema.get("enum", ())) for key, schema in properties.items()}


@pytest.mark.parametrize("api", OPENAI_APIS)
def test_cache_parameters(api):
    request = fields(REQUESTS[api])
    assert {key for key in request if "cache" in key} == set(CACHE_PARAMETERS)
    assert values_in_ours(api, OPTIONS) == values_in_sdk(request[OPTIONS])
    assert set(schema_of(api, RETENTION)["enum"]) == literals(request[RETENTION])
    assert (schema_of(api, KEY)["type"], get_args(request[KEY])) == ("string", (str, type(None)))


@pytest.mark.parametrize(
    ("api", "key"),
    [(RESPONSES, BREAKPOINT), (CHAT, BREAKPOINT), (MESSAGES, CACHE_CONTROL)],
)
def test_every_marker_has_our_shape(api, key):
    spelled = [values_in_sdk(fields(shape)[key]) for shape in marked(within(REQUESTS[api]), key)]
    assert spelled == [values_in_ours(api, key)] * len(spelled)
    assert spelled[0]["ttl"] <= SECONDS.keys()


def test_what_takes_a_marker_on_responses():
    takers = marked(within(ResponseCreateParamsBase))
    assert types_of(takers) == apis.RESPONSES_BLOCKS | apis.RESPONSES_USER_BLOCKS
    # The frames of a video read take one too. They are no block, and are not judged.
    untyped = [shape.__name__ for shape in takers if "type" not in fields(shape)]
    assert untyped == ["ResponseVideoMediaInputParam"]


def test_instructions_are_a_plain_string():
    assert get_args(fields(ResponseCreateParamsBase)["instructions"]) == (str, type(None))


def test_what_takes_a_marker_on_chat():
    messages = shapes(ChatCompletionMessageParam)
    by_role = {
        role: types_of(marked(shapes(fields(message)["content"])))
        for message in messages
        for role in literals(fields(message)["role"]) - {"function"}
    }
    assert by_role == {
        **dict.fromkeys(("system", "developer", "assistant", "tool"), apis.CHAT_BLOCKS),
        "user": apis.CHAT_BLOCKS | apis.CHAT_USER_BLOCKS,
    }
    assert (
        marked([*messages, *within(ChatCompletionToolUnionParam), CompletionCreateParamsBase]) == []
    )


def test_what_takes_a_marker_at_anthropic():
    blocks = shapes(ContentBlockParam)
    refusing = types_of(blocks) - types_of(marked(blocks, CACHE_CONTROL))
    assert refusing == REFUSING_BLOCKS
    holders = [MessageCreateParamsBase, ToolParam, *shapes(MessageParam)]
    assert marked(holders, CACHE_CONTROL) == [MessageCreateParamsBase, ToolParam]


def test_every_setting_is_a_field_of_some_request():
    def exists(hint, path):
        return not path or any(
            path[0] in fields(shape) and exists(fields(shape)[path[0]], path[1:])
            for shape in shapes(hint)
        )

    paths = [path for api in REQUESTS for setting in api.settings for path in setting.paths]
    strays = {path for path in paths if not any(exists(each, path) for each in REQUESTS.values())}
    assert strays == {("text_format",)}  # A keyword of `responses.parse`.


def test_openais_models_are_known_unless_their_name_has_no_version():
    unknown = {name for name in literals(ChatModel) if profile_of(name) is None}
    assert unknown == {"codex-mini-latest", "gpt-audio-mini", "gpt-audio-mini-2025-12-15"}


def test_anthropics_models_have_a_minimum_where_one_is_published():
    unknown = {name for name in literals(Model) if profile_of(name).minimum is None}
    assert unknown == {"claude-opus-5-6", "claude-sonnet-5-6"}
