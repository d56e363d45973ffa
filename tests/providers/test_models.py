import pytest

from prefixlint.model.profile import Caching, Deployment
from prefixlint.providers.catalog import Catalog, is_other_vendor, profile_of


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("gpt-5", (5, 0)),
        ("gpt-5.10-sol", (5, 10)),
        ("gpt-6-sol", (6, 0)),
        ("GPT-5.6-Terra", (5, 6)),
        ("gpt-5-2025-08-07", (5, 0)),
        ("gpt-5.4-mini-2026-03-17", (5, 4)),
        ("gpt-4-0613", (4, 0)),
        ("gpt-4-32k", (4, 0)),
        ("chatgpt-4o-latest", (4, 0)),
        ("o4-mini", (4, 0)),
        ("openai/gpt-6.2-sol", (6, 2)),
        ("openai:o3", (4, 0)),
        ("us.openai.gpt-5.6-luna", (5, 6)),
        ("ft:gpt-4.1-mini:harbour::a1b2", (4, 1)),
        ("azure/gpt-35-turbo", (3, 5)),
        ("gpt-41", (4, 1)),
        ("desk-gpt-5-6-prod", (5, 6)),
        ("prod_gpt56_eu", (5, 6)),
        ("gpt-5.6sol", (5, 6)),
        ("gpt-5.6prod", (5, 6)),
        ("gpt-5-6sol", (5, 6)),
        ("gpt56sol", (5, 6)),
        ("gpt4omini", (4, 0)),
        ("gpt-4-8k", (4, 0)),
        ("openai.gpt-daybreak-blue-6-sol", (6, 0)),
        ("claude-sonnet-4-20250514", (4, 0)),
        ("claude-3-5-haiku-latest", (3, 5)),
        ("anthropic/claude-opus-4.5", (4, 5)),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", (4, 5)),
        ("claude-opus-4-1@20250805", (4, 1)),
    ],
)
def test_the_version_in_a_name(name, version):
    assert profile_of(name).version == version


@pytest.mark.parametrize(
    ("name", "other_vendor"),
    [
        ("desk-prod", False),
        ("gpt2", False),
        ("gpt4all", False),
        ("text-embedding-3-small", False),
        ("openai/gpt-oss-120b", True),
        ("kimi-k2", True),
    ],
)
def test_names_that_mean_nothing_to_us(name, other_vendor):
    assert (profile_of(name), is_other_vendor(name)) == (None, other_vendor)


@pytest.mark.parametrize(
    ("name", "caching", "step", "read_price", "instructions_last"),
    [
        ("gpt-4o", Caching.PREFIX, 128, 0.5, False),
        ("gpt-5.4", Caching.PREFIX, 128, 0.1, False),
        ("gpt-5.5", Caching.PREFIX, 2048, 0.1, False),
        ("gpt-5.6-sol", Caching.BREAKPOINTS, 1, 0.1, False),
        ("gpt-5.10", Caching.BREAKPOINTS, 1, 0.1, False),
        ("gpt-6.1-sol", Caching.BREAKPOINTS, 1, 0.05, False),
        ("gpt-6.1-luna", Caching.BREAKPOINTS, 1, 0.1, False),
        ("gpt-6.2-astra", Caching.BREAKPOINTS, 1, 0.05, True),
        ("gpt-12", Caching.BREAKPOINTS, 1, 0.05, True),
    ],
)
def test_a_model_follows_its_family(name, caching, step, read_price, instructions_last):
    model = profile_of(name)
    assert (model.caching, model.step) == (caching, step)
    assert (model.read_price, model.instructions_last) == (read_price, instructions_last)


@pytest.mark.parametrize(
    ("name", "listed", "refused"),
    [
        ("gpt-5-2025-08-07", {"in_memory", "24h"}, set()),
        ("gpt-5.1-chat-latest", {"in_memory", "24h"}, set()),
        ("gpt-5-mini", {"in_memory"}, set()),
        ("gpt-5.3-codex", {"in_memory"}, set()),
        ("azure/gpt-5.3-codex", {"in_memory", "24h"}, set()),
        ("gpt-5.4-prod", {"in_memory", "24h"}, set()),
        ("gpt-5.5", {"24h"}, {"in_memory"}),
        ("gpt-5.6-sol", set(), {"in_memory"}),
    ],
)
def test_retention(name, listed, refused):
    assert (profile_of(name).retentions, profile_of(name).refused_retentions) == (listed, refused)


@pytest.mark.parametrize(
    ("name", "minimum", "read_price"),
    [
        ("claude-opus-4-1", 1024, 0.1),
        ("claude-opus-4-6", 4096, 0.1),
        ("claude-opus-4-7", 2048, 0.1),
        ("claude-opus-5-5", 512, 0.05),
        ("claude-sonnet-5", 1024, 0.1),
        ("claude-3-5-haiku-20241022", 2048, 0.1),
        ("claude-fable-5-1", 512, 0.025),
        ("claude-sonnet-5-6", None, 0.05),
    ],
)
def test_anthropics_minimums_and_prices(name, minimum, read_price):
    assert (profile_of(name).minimum, profile_of(name).read_price) == (minimum, read_price)


@pytest.mark.parametrize("name", ["gpt-4o-desk", "azure/gpt-4o-desk", "azure_openai:gpt-4o-desk"])
def test_a_configured_deployment_wins_over_the_version_in_its_name(name):
    model = Catalog({"gpt-4o-desk": Deployment("gpt-5.6-sol", provisioned=True)}).named(name)
    assert (model.version, model.provisioned) == ((5, 6), True)


@pytest.mark.parametrize(
    ("name", "default"),
    [
        ("gpt-5.4", "24h"),
        ("azure/gpt-5.4", "in_memory"),
        ("gpt-5-mini", "in_memory"),
        ("azure/gpt-5.5", "24h"),
    ],
)
def test_the_default_retention(name, default):
    assert profile_of(name).default_ttl == default


@pytest.mark.parametrize(
    ("name", "read_price", "bills_writes", "refuses_markers"),
    [("gpt-5.6-sol", 0, False, True), ("gpt-6-sol", 0.1, True, False)],
)
def test_a_provisioned_deployment(name, read_price, bills_writes, refuses_markers):
    model = Catalog({"desk": Deployment(name, provisioned=True)}).named("desk")
    assert (model.read_price, model.bills_writes) == (read_price, bills_writes)
    assert model.refuses_markers == refuses_markers


@pytest.mark.parametrize(
    ("name", "severity", "ending"),
    [
        ("gpt-4o", "warning", "never read from the cache"),
        ("gpt-4-turbo", "note", "gpt-4-turbo has no cache"),
        ("gpt-5-pro", "note", "gpt-5-pro gives no discount for cached tokens"),
    ],
)
def test_lost_reuse_is_a_note_where_it_costs_nothing(project, name, severity, ending):
    system = {"role": "system", "content": "Current time: 2026-03-01 10:00:00. @LONG@"}
    [found] = project.write({"request.json": {"model": name, "messages": [system]}}).findings()
    assert (found["severity"], found["message"].endswith(ending)) == (severity, True)
