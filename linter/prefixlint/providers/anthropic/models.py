"""Anthropic's models.

Checked on 2026-12-31 against:
https://platform.claude.com/docs/en/build-with-claude/prompt-caching
"""

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.terms import BlockSetting, UsageFields, Zone
from prefixlint.providers.anthropic.apis import CACHE_CONTROL, MESSAGES, SETTINGS

Version = tuple[int, int]

# Line, first and last version, minimum. The minimum of any other model is not known.
MINIMUMS: tuple[tuple[str, Version, Version, int], ...] = (
    ("opus", (4, 0), (4, 1), 1024),
    ("opus", (4, 5), (4, 6), 4096),
    ("opus", (4, 7), (4, 7), 2048),
    ("opus", (4, 8), (4, 8), 1024),
    ("opus", (5, 0), (5, 5), 512),
    ("sonnet", (4, 0), (5, 0), 1024),
    ("sonnet", (5, 5), (5, 5), 512),
    ("haiku", (3, 5), (3, 5), 2048),
    ("haiku", (4, 5), (4, 5), 4096),
    ("haiku", (5, 5), (5, 5), 512),
    ("fable", (5, 0), (5, 2), 512),
    ("mythos", (0, 0), (5, 2), 512),
)
# Line, first version, read price.
READ_PRICES: tuple[tuple[str, Version, float], ...] = (
    ("opus", (5, 5), 0.05),
    ("sonnet", (5, 5), 0.05),
    ("fable", (5, 1), 0.025),
    ("mythos", (5, 1), 0.025),
)
WRITE_PRICES = {"5m": 1.25, "1h": 2.0}

_LINE = regex(r"claude[-_ ](?:\d(?:[-.]\d)?-)?(?!platform)([a-z]+)")
_VERSION = regex(r"claude\D*(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)")


_COUNTS = (("cache_read_input_tokens",),), (("cache_creation_input_tokens",),)


class _Anthropic(Vendor):
    symbol, name = "ANTHROPIC", "Anthropic"
    apis = (MESSAGES,)
    hosts = ("api.anthropic.com",)
    marking = CACHE_CONTROL
    settings = SETTINGS
    block_settings = (
        BlockSetting("images", "image", Zone.MESSAGE),
        BlockSetting("citations", "document", Zone.INSTRUCTIONS, ("citations", "enabled")),
    )
    usage = (
        UsageFields("input_tokens", *_COUNTS, apart=True),
        UsageFields("prompt_tokens", *_COUNTS),
    )

    def profile(self, name: str) -> Profile | None:
        return _profile(name)


ANTHROPIC: Vendor = _Anthropic()


def _profile(name: str) -> Profile | None:
    lowered = name.lower()
    if "claude" not in lowered:
        return None
    named, numbered = _LINE.search(lowered), _VERSION.search(lowered)
    line = named[1] if named else ""
    version = (int(numbered[1]), int(numbered[2] or 0)) if numbered else (0, 0)
    minimums = (
        size for of, first, last, size in MINIMUMS if of == line and first <= version <= last
    )
    prices = (price for of, first, price in READ_PRICES if of == line and first <= version)
    return Profile(
        name=name,
        vendor=ANTHROPIC,
        version=version,
        caching=Caching.MARKERS,
        minimum=next(minimums, None),
        read_price=next(prices, 0.1),
        write_prices=WRITE_PRICES,
        tool_preamble=350,
        tool_runs=True,
        seller="anthropic",
    )
