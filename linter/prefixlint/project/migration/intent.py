"""What becomes of the lifetime that a request asks for today."""

import math
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.values import field, string
from prefixlint.providers.parameters import OPTIONS, RETENTION
from prefixlint.providers.retention import SECONDS, longer_ttl

DAY, IN_MEMORY = "24h", "in_memory"


class Wording(NamedTuple):
    message: str
    help: str


def loses_day(layout: Layout) -> bool:
    """Whether it asks for a day, which today's model may give and the new one ignores."""
    migration = layout.request.migration
    if migration is None or migration.new.caching is not Caching.BREAKPOINTS:
        return False
    old = migration.old
    is_honoured = old is None or old.caching is Caching.PREFIX
    return is_honoured and string(layout.request.body.get(RETENTION)) == DAY


def regains_day(layout: Layout) -> bool:
    """Whether it asks for the long ttl, on the way back to a model that is listed for a day."""
    request = layout.request
    ttl = string(field(request.body, OPTIONS, "ttl"))
    is_long = ttl is not None and ttl == longer_ttl(request.api)
    return is_long and request.migration is not None and DAY in request.migration.new.retentions


def returns_to_break_even(model: Profile, ttl: str) -> int:
    """How often a prefix must come back after a lapse, which saves a write, to repay `ttl`."""
    surcharge = model.write_prices[ttl] - model.write_price
    return math.floor(surcharge / (model.write_price - model.read_price)) + 1


def explain(finding: Finding) -> None:
    """Makes a new finding about a lifetime say what was wanted, and what is left of it."""
    layout = finding.layout
    if layout is None or layout.model is None:
        return
    options = layout.request.body.keys.get(OPTIONS)
    if finding.rule == "deprecated-retention":
        wording = _of_retention(layout, layout.model)
        finding.message, finding.help = wording or (finding.message, finding.help)
    elif options and finding.span == options.span() and regains_day(layout):
        finding.help = f'for a long life, set `{RETENTION}` to "{DAY}" in its place'


def _of_retention(layout: Layout, model: Profile) -> Wording | None:
    life = f"{SECONDS[model.default_ttl] // 60} minutes"
    if string(layout.request.body.get(RETENTION)) == IN_MEMORY:
        return Wording(
            f"{model.name} refuses `{IN_MEMORY}` retention, so the request gets a 400",
            f"remove it; entries then live at least {life}, so check your data policy if "
            f"`{IN_MEMORY}` was chosen to keep them short",
        )
    if not loses_day(layout):
        return None
    ttl = longer_ttl(layout.request.api)
    message = (
        f"{model.name} ignores `{DAY}` retention, so an idle entry is kept for {life}, where it "
        "could last a day"
    )
    if ttl is None:
        return Wording(
            f"{message}; this API has no longer ttl",
            "remove it, and expect a new write after each longer pause" + _other_api(model),
        )
    advice = f'replace it with `{OPTIONS}` set to {{"ttl": "{ttl}"}}'
    if model.bills_writes:
        advice += (
            f"; writes then cost {model.write_prices[ttl]:g}x the input price instead of "
            f"{model.write_price:g}x, which pays if the prefix comes back at least "
            f"{returns_to_break_even(model, ttl)} times within {ttl} after a pause of over {life}"
        )
    if model.bills_writes and not layout.explicit:
        advice += "; outside explicit mode, each call's own text is written at that price too"
    return Wording(message, advice)


def _other_api(model: Profile) -> str:
    for api in model.vendor.apis:
        if ttl := longer_ttl(api):
            return f"; or move to `{api.endpoints[0]}`, which has a `{ttl}` ttl"
    return ""
