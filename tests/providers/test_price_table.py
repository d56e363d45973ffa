"""The catalog, held against every name of a known vendor in LiteLLM's table of prices."""

import json
import re
from importlib.metadata import distribution

import pytest

from prefixlint.providers.catalog import profile_of

FILE = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
CHAT_MODELS = {
    name: row
    for name, row in json.loads(FILE.read_bytes()).items()
    if row.get("mode") in ("chat", "responses")
}
OWN = {
    name: row
    for name, row in CHAT_MODELS.items()
    if row["litellm_provider"] in ("openai", "azure", "anthropic")
    and row.get("input_cost_per_token")
    and profile_of(name)
}


def ratio(row, key):
    return row[key] / row["input_cost_per_token"] if key in row else 1.0


def test_every_name_that_spells_a_version_is_known():
    versioned = re.compile(r"claude|gpt-(daybreak-\w+-)?[3-9]|(^|/)o[134]\b")
    assert [name for name in CHAT_MODELS if versioned.search(name) and not profile_of(name)] == []


def test_read_prices():
    def ours(name):
        return profile_of(name).read_price if profile_of(name).caches else 1.0

    assert len(OWN) > 200
    differing = {
        name
        for name, row in OWN.items()
        if ours(name) != pytest.approx(ratio(row, "cache_read_input_token_cost"), abs=0.011)
    }
    # The table has no price in these rows, although it has one for the same model elsewhere.
    assert differing == {
        "azure/global-standard/gpt-4o-mini",
        "azure/eu/gpt-5.4-pro",
        "azure/us/gpt-5.4-pro",
        "ft:gpt-4o-2024-11-20",
    }


def test_write_prices():
    key = "cache_creation_input_token_cost"
    # A few rows repeat the read price as the write price.
    theirs = {name: max(ratio(row, key), 1) for name, row in OWN.items() if key in row}
    assert theirs
    assert {name: profile_of(name).write_price for name in theirs} == pytest.approx(
        theirs, abs=0.02
    )


def test_minimums():
    key = "prompt_cache_min_tokens"
    theirs = {name: row[key] for name, row in OWN.items() if key in row}
    assert theirs
    assert {name: profile_of(name).minimum for name in theirs} == theirs


@pytest.mark.parametrize(
    ("provider", "least"),
    [
        ("gemini", 15),
        ("bedrock_converse", 50),
        ("deepseek", 10),
        ("xai", 30),
        ("groq", 3),
        ("mistral", 30),
    ],
)
def test_the_read_prices_of_other_hosts(provider, least):
    key = "cache_read_input_token_cost"
    theirs = {
        name: ratio(row, key)
        for name, row in CHAT_MODELS.items()
        if row["litellm_provider"] == provider and row.get(key) and profile_of(name)
    }
    assert len(theirs) >= least
    ours = {name: profile_of(name).read_price for name in theirs}
    assert ours == pytest.approx(theirs, abs=0.03)
