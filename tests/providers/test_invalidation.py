import pytest

from prefixlint.providers.invalidation import dependencies
from prefixlint.providers.scopes import cache_scope, model_in_url

CLAUDE = "claude-opus-4-8"
TOOLS = [{"name": "fares", "input_schema": {}}]
HELLO = {"role": "user", "content": "Hello"}
CITED = {"type": "document", "source": {"type": "url"}, "citations": {"enabled": True}}


@pytest.mark.parametrize(
    ("given", "first"),
    [
        ({"speed": "fast"}, [1]),
        ({"speed": "standard"}, []),
        ({"output_config": {"effort": "low"}}, [2]),
        ({"output_config": {"effort": "high"}}, []),
        ({"tool_choice": {"type": "any"}}, [2]),
        ({"messages": [{"role": "user", "content": [CITED]}]}, [1]),
    ],
)
def test_what_a_setting_voids_at_anthropic(lay_out, given, first):
    layout = lay_out(CLAUDE, **{"tools": TOOLS, "system": "Rules.", "messages": [HELLO], **given})
    assert [each.first for each in dependencies(layout, layout.model) if each.value] == first


@pytest.mark.parametrize(
    ("given", "text"), [({"b": 1, "a": 2}, '{"b":1,"a":2}'), ({"a": 2, "b": 1}, '{"a":2,"b":1}')]
)
def test_the_keys_of_a_tool_calls_input_keep_their_order(lay_out, given, text):
    call = {"type": "tool_use", "name": "fares", "input": given}
    [segment] = lay_out(CLAUDE, messages=[{"role": "assistant", "content": [call]}]).segments
    assert segment.text == f'{{"input":{text},"name":"fares","type":"tool_use"}}'


@pytest.mark.parametrize(
    ("url", "scope"),
    [
        ("", ""),
        ("/v1/responses", ""),
        ("https://API.openai.com:443/v1/responses", ""),
        ("https://api.anthropic.com/v1/messages", ""),
        ("https://eu.api.openai.com/v1/responses", "eu.api.openai.com"),
        ("https://desk.openai.azure.com/openai/v1/responses", "desk.azure"),
        ("https://desk.cognitiveservices.azure.com/openai/v1/responses", "desk.azure"),
        ("https://user:secret@proxy.example/v1/responses", "proxy.example"),
    ],
)
def test_regions_and_resources_have_caches_of_their_own(url, scope):
    assert cache_scope(url) == scope


def test_the_deployment_in_a_url():
    url = "https://desk.openai.azure.com/openai/deployments/gpt-5.4/chat/completions?api-version=1"
    assert (model_in_url(url), model_in_url("/v1/responses")) == ("gpt-5.4", None)
