"""Which marker a request takes, and where."""

from prefixlint.model.layout import Holder, Layout, Verdict
from prefixlint.model.request import Api, Request, Site
from prefixlint.model.terms import Marking
from prefixlint.model.values import Fields
from prefixlint.providers.openai.apis import RESPONSES_BLOCKS as RESPONSES_BLOCKS
from prefixlint.providers.vendors import MARKINGS

KINDS = {kind.key: kind for kind in MARKINGS}
MARKER_KEYS = tuple(KINDS)
BREAKPOINT = "prompt_cache_breakpoint"
CACHE_CONTROL = "cache_control"


def native_key(api: Api) -> str:
    return api.marking.key if api.marking else ""


def text_type(api: Api) -> str:
    return api.text_type or "text"


def marking_for(layout: Layout) -> Marking | None:
    """The marker to advise. Through a gateway it is the one of the model's own vendor."""
    api, model = layout.request.api, layout.model
    return model.vendor.marking if model and api.lent else api.marking


def takes_root_marker(layout: Layout) -> bool:
    kind = marking_for(layout)
    return kind is not None and kind.on_root and bool(layout.model and layout.model.marks_root)


def is_strict(request: Request) -> bool:
    """Whether too many markers, or their order, make it fail."""
    kind = request.api.marking
    return kind is not None and kind.strict and not request.route.translates


def judge(request: Request, key: str, holder: Holder, on: Fields, role: str) -> Verdict:
    api, kind = request.api, KINDS[key]
    if request.site is not Site.CALL:
        return Verdict.ACCEPTED
    if request.route.translates and api.lent:
        refused = holder is Holder.INSTRUCTIONS and kind is api.marking
        return Verdict.REFUSED if refused else Verdict.ACCEPTED
    return api.judge(kind, holder, on, role) or Verdict.FOREIGN
