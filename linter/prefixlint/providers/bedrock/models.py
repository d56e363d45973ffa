"""Amazon's models.

Checked on 2026-12-31 against:
https://docs.aws.amazon.com/bedrock/latest/userguide/prompt-caching.html
"""

from dataclasses import replace

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.terms import Setting, UsageFields
from prefixlint.providers.anthropic import CACHE_CONTROL
from prefixlint.providers.bedrock.apis import CONVERSE, INVOKE
from prefixlint.providers.common_settings import MODEL

_NOVA_NAME = regex(r"(?:amazon|bedrock)\W(?:[\w/]+/)?nova-(?:(\d)-)?(?:micro|lite|pro|premier)")
_ERGO_NAME = regex(r"amazon\Wergo")
_COUNTS = [
    ((f"cache{kind}InputTokens",), (f"cache{kind}InputTokenCount",)) for kind in ("Read", "Write")
]


class _Amazon(Vendor):
    symbol, name = "AMAZON", "Amazon"
    apis = (CONVERSE, INVOKE)
    marking = CACHE_CONTROL
    # In recordings, a change of `toolChoice` writes Nova's system text again.
    settings = (MODEL, Setting("`toolChoice`", "tools_changed", (("tool_choice",),)))
    usage = tuple(
        UsageFields(total, _COUNTS[0], _COUNTS[1], apart=True, omits_zero=True)
        for total in ("inputTokens", "inputTokenCount")
    )

    def profile(self, name: str) -> Profile | None:
        if nova := _NOVA_NAME.search(name.lower()):
            return replace(_NOVA, name=name, version=(int(nova[1] or 1), 0))
        return replace(_ERGO, name=name) if _ERGO_NAME.search(name.lower()) else None


AMAZON: Vendor = _Amazon()

_NOVA = Profile(
    name="",
    vendor=AMAZON,
    version=(1, 0),
    caching=Caching.MARKERS,
    minimum=1000,
    read_price=0.25,
    write_prices={"5m": 1.0},
    marks_root=False,
    marks_tools=False,
    may_cache_unmarked=True,
    seller="aws",
)
_ERGO = replace(_NOVA, minimum=None, read_price=0.03, write_prices={"30m": 1.25})
