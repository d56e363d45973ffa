"""Phrases and related places that several rules share."""

from prefixlint.model.finding import Related
from prefixlint.model.layout import Layout
from prefixlint.model.masking import mask
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.source import Place
from prefixlint.model.values import GENERATED, Cause, Hole, Lifetime, Unknown

EVERY_CALL = "on every call"
_HOW_OFTEN = {
    Lifetime.SESSION: "for every session",
    Lifetime.DAY: "every day",
    Lifetime.PROCESS: "in every process",
}
_SEEN = {Site.CALL: "sent", Site.MESSAGES: "assembled", Site.TEMPLATE: "filled"}
_SHOWN = 60
_BIRTHS = (*GENERATED, Cause.DATE, Cause.IDENTITY, Cause.SETTING, Cause.TOOL_TEXT)


def about(tokens: int) -> str:
    return f"~{round(tokens, 2 - len(str(tokens))):,}"


def how_often(value: Unknown) -> str:
    if value.lifetime is not Lifetime.CALL:
        return _HOW_OFTEN[value.lifetime]
    if value.cause is Cause.TOOL_TEXT:
        return "whenever the tool runs"
    return value.traits.pace.value if value.traits.pace else EVERY_CALL


def marker_reminder(layout: Layout) -> str:
    """What to add to advice on a history, where a steady one would still not be cached."""
    is_unmarked = layout.request.unmarked or (layout.request.whole and not layout.markers)
    lacks_marker = layout.caching is Caching.MARKERS and is_unmarked
    return ". The request also needs a marker on its newest turn" if lacks_marker else ""


def subject(hole: Hole) -> str:
    value = hole.value
    if value.cause in GENERATED or value.cause is Cause.DATE or not hole.name:
        return value.cause.value
    return f"`{hole.name}`"


def model_named(layout: Layout) -> str:
    if layout.model is None:
        return "this model"
    is_default = layout.request.default_model and not layout.request.migration
    return layout.model.label + " (the default)" * is_default


def sent(layout: Layout, label: str = "") -> Related:
    label = label or _SEEN[layout.request.site]
    if layout.model and label == "sent":
        label = f"sent to {model_named(layout)}"
    return Related(layout.request.place.span(), label)


def trail(
    layout: Layout, hole: Hole | None = None, born: Place | None = None, shared: bool = False
) -> tuple[Related, ...]:
    """Where a value is born, where its template is filled, and where the request is made.

    With `shared`, one change mends the finding wherever the value is born.
    """
    steps = []
    if origin := born or (hole.value.place if hole and hole.sample is None else None):
        steps.append(Related(origin.span(), "born"))
    helpers = layout.request.helpers.get(hole.value.place, ()) if hole else ()
    steps += (Related(place.span(), "handed on") for place in helpers)
    if hole and hole.filled:
        steps.append(Related(hole.filled.span(), "filled"))
    if hole and hole.outer:
        steps.append(Related(hole.outer.span(), "placed in the prompt"))
    if layout.request.filled:
        steps.append(Related(layout.request.filled[0].span(), "passed on"))
    if not layout.request.recorded:
        steps.append(sent(layout))
    # What a framework supplies is born at each call that sends it, and is still one value.
    has_origin = origin and not layout.request.recorded and steps[0].span != steps[-1].span
    # Arguments that reach one line on different ways through the code are one fault.
    is_given = hole and not born and hole.value.cause not in _BIRTHS
    first = steps[0].span if has_origin and not (is_given or shared) else None
    by_span = {step.span: step._replace(is_origin=step.span == first) for step in steps}
    return tuple(by_span.values())


def quoted(text: str) -> str:
    """A short excerpt with its whitespace made visible. It is masked before it is cut."""
    if not text:
        return "nothing"
    shown = mask(text[: _SHOWN * 20])[:_SHOWN]
    shown = shown.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
    core = shown.strip(" ")
    before, after = shown.split(core, 1) if core else (shown, "")
    return f"`{'·' * len(before)}{core}{'·' * len(after)}{'…' if len(text) > _SHOWN else ''}`"


def shown_or_described(shown: str, described: str, *sides: Layout) -> tuple[str, str]:
    """What a message says of a difference, and the finding's `quote`. A log's text is private."""
    return (described, shown) if any(side.request.logged for side in sides) else (shown, "")


def same_in_fixtures(layout: Layout, shared: str) -> str:
    """The cause of a finding that every fixture of a folder with this text would repeat."""
    return f"{layout.request.place.source.path.parent}:{shared}" if layout.request.recorded else ""


def on_any_path(layout: Layout, part: str = "") -> str:
    """Names a part of a request that code makes, whichever branches it takes."""
    places = (*layout.request.filled, layout.request.place)
    return "" if layout.request.recorded else f"{[place.span().key for place in places]}{part}"


def longest_text(layout: Layout) -> str:
    fixed = (segment.text for segment in layout.segments if segment.hole is None)
    text = max(fixed, key=len, default="")
    return text[-80:]
