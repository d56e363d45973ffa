"""Makes a note of a finding that may be right about its request, and still cost nothing today."""

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.rule import Rule
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.readers.python.code.usage import Usage


def weigh(finding: Finding, rule: Rule, usage: Usage | None) -> None:
    layout = finding.layout
    if not layout or finding.severity is Severity.NOTE:
        return
    is_a_loss = finding.severity is Severity.WARNING
    is_of_caching = is_a_loss and rule.category != "options"
    reason = _without_cache(layout) if is_of_caching else None
    if usage and not layout.request.recorded:
        if is_a_loss:
            reason = reason or _seldom_costs(finding, layout, usage)
        if not reason and finding.doubt and usage.is_an_application(layout.request.place):
            reason = finding.doubt
    if reason:
        finding.severity = Severity.NOTE
        finding.message += f"; {reason}"
    elif is_of_caching and layout.model and layout.model.free:
        finding.message += "; this host charges nothing, so the cost is a slower first token"


def _without_cache(layout: Layout) -> str | None:
    model = layout.certain_model
    if layout.model is None and not layout.request.route.caches_all:
        return "this host caches only some of its models, and this one is not known"
    if not model or model.free or model.discounts_reads:
        return None
    if model.stores_caches and layout.request.body.get(STORED_CACHE):
        return None
    kind = "implicit cache" if model.stores_caches else "cache"
    lacks = "gives no discount for cached tokens" if model.caches else f"has no {kind}"
    return f"this costs nothing today, since {model.name} {lacks}"


def _seldom_costs(finding: Finding, layout: Layout, usage: Usage) -> str | None:
    request = layout.request
    if usage.is_a_test_of_an_application(finding.span):
        return "this is a test, whose requests the application does not send"
    if usage.is_a_sample(finding.span):
        return "this is a sample or a scaffold, which the application does not run"
    entry = (*request.filled, request.place)[0]
    is_apart = finding.between_runs and usage.is_a_command(request.place)
    if is_apart and not (finding.per_job and usage.repeats(entry)):
        return "in a command that one person runs, this is only seen to differ between runs"
    way = (request.place, *request.filled, finding.span)
    unused = next(filter(None, map(usage.unused_around, way)), None)
    return unused and f"this costs nothing today, since the application never uses `{unused}`"
