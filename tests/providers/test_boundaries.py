"""Each block here is one segment, so a boundary is the number of blocks ahead of it."""

import pytest

from prefixlint.providers.boundaries import lookups, writes

GPT, CLAUDE = "gpt-5.6-sol", "claude-sonnet-4-6"
EPHEMERAL = {"type": "ephemeral"}


def turn(role):
    return {"role": role, "content": "Text."}


def marked(count):
    block = {"type": "input_text", "text": "Text.", "prompt_cache_breakpoint": {"mode": "explicit"}}
    return {"role": "user", "content": [block] * count}


def written(layout):
    return [write.end for write in writes(layout)]


def test_implicit_boundaries_pass_over_assistant_turns_and_inner_tool_results(lay_out):
    roles = ["system", "developer", "user", "assistant", "tool", "tool", "assistant"]
    layout = lay_out(GPT, messages=[turn(role) for role in roles])
    assert (written(layout), lookups(layout)) == ([2, 6], [2, 3, 6])


@pytest.mark.parametrize(("model", "ends"), [("gpt-6.1-sol", [1, 2]), ("gpt-6.2-sol", [1])])
def test_instructions_end_in_a_boundary_until_gpt_6_2(lay_out, model, ends):
    assert written(lay_out(model, instructions="Rules.", input="Hello")) == ends


@pytest.mark.parametrize(("mode", "ends"), [("implicit", [3, 4, 5, 6]), ("explicit", [2, 3, 4, 5])])
def test_only_the_latest_markers_are_written(lay_out, mode, ends):
    layout = lay_out(GPT, input=[marked(5), turn("user")], prompt_cache_options={"mode": mode})
    assert written(layout) == ends


def test_explicit_mode_without_markers_caches_nothing(lay_out):
    layout = lay_out(GPT, input=[turn("user")], prompt_cache_options={"mode": "explicit"})
    assert (written(layout), lookups(layout)) == ([], [])


def test_the_first_two_and_the_latest_fifty_markers_are_read(lay_out):
    layout = lay_out(GPT, input=[marked(60)], prompt_cache_options={"mode": "explicit"})
    assert lookups(layout) == [1, 2, *range(11, 61)]


def test_twenty_earlier_messages_and_the_opening_are_read(lay_out):
    layout = lay_out(GPT, input=[turn("developer"), *[turn("user")] * 30])
    assert lookups(layout) == [1, *range(11, 32)]


def test_a_provisioned_deployment_has_no_explicit_breakpoints(lay_out, project):
    deployments = f'[deployments]\ndesk = {{ model = "{GPT}", provisioned = true }}'
    project.write({"prefixlint.toml": deployments})
    assert written(lay_out("desk", input=[marked(2), turn("user")])) == [3]


def test_anthropic_caches_nothing_without_a_marker(lay_out):
    layout = lay_out(CLAUDE, system="Rules.", messages=[turn("user")])
    assert (written(layout), lookups(layout)) == ([], [])


def test_a_top_level_marker_ends_the_last_block_and_looks_back_twenty(lay_out):
    layout = lay_out(CLAUDE, messages=[turn("user")] * 25, cache_control=EPHEMERAL)
    assert (written(layout), lookups(layout)) == ([25], list(range(6, 26)))


def test_a_run_of_tool_calls_or_of_their_results_is_one_step_back(lay_out):
    calls = [{"type": "tool_use", "name": "fares", "input": {}}] * 15
    results = [{"type": "tool_result", "content": "Text."}] * 15
    step = [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    layout = lay_out(CLAUDE, messages=[turn("user")] * 25 + step, cache_control=EPHEMERAL)
    assert lookups(layout) == list(range(8, 56))
