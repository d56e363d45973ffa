"""OpenAI's model families, which Azure OpenAI shares.

Checked on 2026-12-31 against:
https://developers.openai.com/api/docs/guides/prompt-caching
https://learn.microsoft.com/en-us/azure/foundry/openai/how-to/prompt-caching
"""

import re
from dataclasses import replace

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.terms import UsageFields
from prefixlint.providers.openai.apis import (
    BREAKPOINT,
    CHAT,
    COMPACT,
    DECISIONS,
    RESPONSES,
    SETTINGS,
)


class _OpenAI(Vendor):
    symbol, name = "OPENAI", "OpenAI"
    apis = (DECISIONS, CHAT, COMPACT, RESPONSES)
    hosts = ("api.openai.com",)
    marking = BREAKPOINT
    settings = SETTINGS
    usage = tuple(
        UsageFields(
            total,
            ((f"{total}_details", "cached_tokens"),),
            # A gateway may report the writes under the name that the model's own vendor uses.
            ((f"{total}_details", "cache_write_tokens"), ("cache_creation_input_tokens",)),
        )
        for total in ("input_tokens", "prompt_tokens")
    )

    def profile(self, name: str) -> Profile | None:
        return openai_profile(name)

    def provisioned(self, model: Profile) -> Profile:
        """Before GPT-6, Azure's PTU-M counts neither reads nor writes, and takes no breakpoints."""
        model = super().provisioned(model)
        if model.version >= (6, 0):
            return model
        free = dict.fromkeys(model.write_prices, 1.0)
        return replace(model, refuses_markers=True, read_price=0, write_prices=free)


OPENAI: Vendor = _OpenAI()

_EARLY = Profile(
    name="",
    vendor=OPENAI,
    version=(0, 0),
    caching=Caching.PREFIX,
    minimum=1024,
    read_price=0.5,
    write_prices={"in_memory": 1.0, "24h": 1.0},
    step=128,
    takes_key=True,
    seller="openai",
    retentions=frozenset({"in_memory"}),
)
_GPT_5 = replace(_EARLY, version=(5, 0), read_price=0.1)
_GPT_5_6 = replace(
    _GPT_5,
    version=(5, 6),
    caching=Caching.BREAKPOINTS,
    write_prices={"30m": 1.25, "12h": 2.5},
    step=1,
    retentions=frozenset(),
    refused_retentions=frozenset({"in_memory"}),
)

_GPT_6 = replace(_GPT_5_6, version=(6, 0), updates_effort=True)

# A model follows the last family at or below its version, so a newer one follows the newest.
FAMILIES = (
    _EARLY,
    replace(_EARLY, version=(4, 1), read_price=0.25),
    _GPT_5,
    replace(
        _GPT_5,
        version=(5, 5),
        step=2048,
        write_prices={"24h": 1.0},
        retentions=frozenset(),
        refused_retentions=frozenset({"in_memory"}),
    ),
    _GPT_5_6,
    _GPT_6,
    replace(_GPT_6, version=(6, 2), read_price=0.05, instructions_last=True),
)
READ_PRICES = {"o3": 0.25, "o4-mini": 0.25, "4.5": 0.5, "6.1-sol": 0.05, "6.1-terra": 0.05}
_FIRST_GPT_4O = "2024-05-13"  # Caching came with the next snapshot.
_AZURE_DISCOUNTS_PRO = (5, 4)
LISTED_FOR_24H = frozenset(
    {"4.1", "5", "5-codex", "5.1", "5.1-chat", "5.1-codex", "5.1-codex-max", "5.1-codex-mini"}
    | {"5.2", "5.4", "5.5", "5.5-pro"}
)
AZURE_LISTED_FOR_24H = LISTED_FOR_24H | {"5.3-codex"}

# Any other word after the version, such as `-prod`, belongs to a deployment's name.
_VARIANT_WORDS = frozenset(
    {"mini", "nano", "pro", "chat", "codex", "max", "turbo", "sol", "terra", "luna", "astra"}
    | {"search", "audio", "realtime", "spark"}
)
_GPT = regex(
    r"gpt[-_ ]?(?:daybreak-[a-z]+-)?(\d{1,2})"
    r"(?>\.(\d+)|[-_](\d)(?![\dkb])|)(?!\d)(o?)([a-z]*)([-\w]*)"
)
_REASONING = regex(r"(?:^|[/:.])(o[134])((?:-[-\w]*)?)(?![\w.])")


def openai_profile(name: str, azure: bool = False) -> Profile | None:
    """The profile of a model's name, or of a deployment name that spells a version."""
    lowered = name.lower()
    if found := _REASONING.search(lowered):
        return _variant(name, (4, 0), found[1], found[2], azure)
    found = _GPT.search(lowered)
    if not found:
        return None
    major, minor = int(found[1]), int(found[2] or found[3] or 0)
    if found[5] and not found[2] and found[5] not in _VARIANT_WORDS:
        return None  # As in gpt4all.
    if major >= 30 and not minor:
        major, minor = divmod(major, 10)  # Azure's names drop the dot: gpt-35-turbo, gpt-41.
    if major < 3:
        return None
    number = f"{major}.{minor}" if minor else f"{major}{found[4]}"
    return _variant(name, (major, minor), number, found[5] + found[6], azure)


def _variant(name: str, version: tuple[int, int], number: str, rest: str, azure: bool) -> Profile:
    words = [word for word in re.split("[-_]", rest) if word in _VARIANT_WORDS]
    variant = "-".join([number, *words])
    family = next(f for f in reversed(FAMILIES) if f.version <= version)
    model = replace(
        family,
        name=name,
        version=version,
        read_price=READ_PRICES.get(variant, family.read_price),
        caches=version >= (4, 0) and number != "4" and _FIRST_GPT_4O not in rest,
    )
    if "audio" in words or ("pro" in words and not (azure and version >= _AZURE_DISCOUNTS_PRO)):
        model = replace(model, read_price=1.0)
    if variant not in (AZURE_LISTED_FOR_24H if azure else LISTED_FOR_24H):
        return model
    # `24h` is the default at OpenAI, unless the organization has zero data retention.
    prices = model.write_prices if azure else {"24h": 1.0, **model.write_prices}
    return replace(model, retentions=model.retentions | {"24h"}, write_prices=prices)
