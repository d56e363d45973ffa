"""How long a cache entry lives. Checked on 2026-12-31, in the vendors' prompt caching guides."""

from collections.abc import Sequence
from itertools import accumulate

from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.request import Api
from prefixlint.model.values import string
from prefixlint.providers.parameters import OPTIONS, RETENTION

# How long an idle entry typically lasts, and how long it does at best.
SECONDS = {"in_memory": 300, "5m": 300, "30m": 1800, "1h": 3600, "12h": 43_200, "24h": 1800}
SECONDS |= {"implicit": 300, "2h": 7200, "disk": 7200}  # The first and last are not promised.
LONGEST = {**SECONDS, "in_memory": 3600, **dict.fromkeys(("24h", "implicit", "disk"), 86_400)}
_RENEWAL_AT_BREAKPOINTS = SECONDS["30m"]


def _offered_ttl(model: Profile, asked: str | None) -> str:
    return asked if asked is not None and asked in model.write_prices else model.default_ttl


def longer_ttl(api: Api) -> str | None:
    """The long lifetime, if the request as a whole can ask for it on this API."""
    offered = api.parameters.get(OPTIONS, {}).get("properties", {}).get("ttl", {}).get("enum", ())
    return api.marking.long_ttl if api.marking and api.marking.long_ttl in offered else None


def retention_of(layout: Layout, model: Profile) -> str:
    """The lifetime on a model without breakpoints, where the request as a whole chooses it."""
    asked = string(layout.request.body.get(RETENTION))
    return _offered_ttl(model, asked if asked in model.retentions else None)


def lasting_ttls(model: Profile, asked: Sequence[str | None]) -> list[str]:
    """The ttl that each write gets. A prefix has to last as long as any that extends it."""
    if len(set(asked)) == 1:
        return [_offered_ttl(model, asked[0])] * len(asked)
    backwards = (_offered_ttl(model, ttl) for ttl in reversed(asked))
    return list(accumulate(backwards, _longer))[::-1]


def _longer(one: str, other: str) -> str:
    return max(one, other, key=SECONDS.__getitem__)


def renewal(model: Profile, ttl: str, best: bool = False) -> int:
    """The seconds that an entry has left after a read."""
    if model.caching is Caching.BREAKPOINTS:
        return _RENEWAL_AT_BREAKPOINTS
    return (LONGEST if best else SECONDS)[ttl]


def can_extend(model: Profile, stored: str, wanted: str) -> bool:
    """Whether a write may build on an entry. OpenAI writes a shorter-lived one again instead."""
    return model.caching is not Caching.BREAKPOINTS or SECONDS[stored] >= SECONDS[wanted]
