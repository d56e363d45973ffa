"""Which marker a request takes, and where."""

from prefixlint.model.layout import Holder, Layout, Verdict
from prefixlint.model.request import Request, Site
from prefixlint.model.terms import Marking
from prefixlint.model.values import Fields, Value
from prefixlint.providers.catalog import can_serve
from prefixlint.providers.vendors import MARKINGS

KINDS = {kind.key: kind for kind in MARKINGS}
MARKER_KEYS = tuple(KINDS)
_ALONE = frozenset(key for key, kind in KINDS.items() if kind.standalone)


def is_lone_marker(member: Value) -> bool:
    """A marker that is a list member of its own, and so no block or tool."""
    return (
        isinstance(member, Fields)
        and len(member.entries) == 1
        and not _ALONE.isdisjoint(member.entries)
    )


def marking_for(layout: Layout) -> Marking | None:
    """The marker to advise. Through a gateway it is the one of the model's own vendor."""
    api, model = layout.request.api, layout.model
    if model and api.lent:
        return model.vendor.marking
    return api.marking if model is None or can_serve(layout.request, model) else None


def takes_root_marker(layout: Layout) -> bool:
    kind = marking_for(layout)
    return kind is not None and kind.on_root and bool(layout.model and layout.model.marks_root)


def is_strict(request: Request) -> bool:
    """Whether too many markers, or their order, make it fail."""
    kind = request.api.marking
    return kind is not None and kind.strict and not request.route.translates


def is_refused_by_model(layout: Layout, holder: Holder) -> bool:
    """Whether the model takes no marker in a place where its API has one."""
    model, request = layout.certain_model, layout.request
    if model is None or request.site is not Site.CALL or request.route.translates:
        return False
    return not {Holder.TOOL: model.marks_tools, Holder.ROOT: model.marks_root}.get(holder, True)


def judge(request: Request, key: str, holder: Holder, on: Fields, role: str) -> Verdict:
    api, kind = request.api, KINDS[key]
    if request.site is not Site.CALL:
        return Verdict.ACCEPTED
    if request.route.translates and api.lent:
        refused = holder is Holder.INSTRUCTIONS and kind is api.marking
        return Verdict.REFUSED if refused else Verdict.ACCEPTED
    return api.judge(kind, holder, on, role) or Verdict.FOREIGN
