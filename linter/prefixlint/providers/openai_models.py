"""OpenAI's model families, which Azure OpenAI shares.

Checked on 2026-12-29 against:
https://developers.openai.com/api/docs/guides/prompt-caching
https://learn.microsoft.com/en-us/azure/foundry/openai/how-to/prompt-caching
"""

import re
from dataclasses import replace

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor

_EARLY = Profile(
    name="",
    vendor=Vendor.OPENAI,
    version=(0, 0),
    caching=Caching.PREFIX,
    minimum=1024,
    read_price=0.5,
    write_prices={"in_memory": 1.0, "24h": 1.0},
    step=128,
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
READ_PRICES = {"6.1-sol": 0.05, "6.1-terra": 0.05}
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
_GPT = regex(r"gpt[-_ ]?(\d{1,2})(?:\.(\d+)|[-_](\d))?(o)?(?![a-z\d])([-\w]*)")
_REASONING = regex(r"(?:^|[/:.])o[134](?:-|$)")


def openai_profile(name: str, azure: bool = False) -> Profile | None:
    """The profile of a model's name, or of a deployment name that spells a version."""
    lowered = name.lower()
    if _REASONING.search(lowered):
        return replace(_EARLY, name=name, version=(4, 0))
    found = _GPT.search(lowered)
    if not found:
        return None
    major, minor = int(found[1]), int(found[2] or found[3] or 0)
    if major >= 30 and not minor:
        major, minor = divmod(major, 10)  # Azure's names drop the dot: gpt-35-turbo, gpt-41.
    if major < 3:
        return None
    words = [word for word in re.split("[-_]", found[5]) if word in _VARIANT_WORDS]
    number = f"{major}.{minor}" if minor else f"{major}{found[4] or ''}"
    variant = "-".join([number, *words])
    family = next(f for f in reversed(FAMILIES) if f.version <= (major, minor))
    listed = variant in (AZURE_LISTED_FOR_24H if azure else LISTED_FOR_24H)
    return replace(
        family,
        name=name,
        version=(major, minor),
        read_price=READ_PRICES.get(variant, family.read_price),
        retentions=family.retentions | {"24h"} if listed else family.retentions,
    )
