"""Content blocks and markers, as each API spells them."""

import ast
from collections.abc import Mapping

from prefixlint.fixes.fix import Edit
from prefixlint.fixes.syntax.code import last_name
from prefixlint.fixes.syntax.entries import Entry, PythonEntry
from prefixlint.fixes.syntax.spelling import Data, Written, style_of
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.request import Api, Site
from prefixlint.providers.boundaries import effective_markers, marker_slots


def takes_marked_text(api: Api, role: str) -> bool:
    return role in api.marked_roles


def text_block(api: Api, written: str, marker: Mapping[str, Data] | None = None) -> Data:
    return {"type": api.text_type, "text": Written(written), **(marker or {})}


def new_marker(layout: Layout, end: int, added_tokens: int = 0) -> dict[str, Data] | None:
    """A marker for after `end` segments. None if it might be refused, or would cache nothing."""
    api, model, markers = layout.request.api, layout.certain_model, effective_markers(layout)
    kind = api.marking
    if kind is None or kind.standalone:
        return None
    takes_one = not api.lent or (
        model is not None and model.caching is Caching.BREAKPOINTS and not model.provisioned
    )
    if layout.request.site is not Site.CALL or not takes_one:
        return None
    reaches = stable_tokens(layout.segments[:end]) + added_tokens >= layout.minimum
    if not reaches or len(markers) >= marker_slots(layout):
        return None
    marker = dict(kind.plain)
    # A prefix has to last as long as any that extends it.
    for later in markers:
        if later.end >= end and later.ttl == kind.long_ttl:
            marker["ttl"] = kind.long_ttl
    return {kind.key: marker}


def is_mapping(entry: Entry) -> bool:
    """False in a framework's message class, which takes blocks in a form of its own, if at all."""
    if not isinstance(entry, PythonEntry) or not isinstance(entry.holder, ast.Call):
        return True
    maker = last_name(entry.holder)
    return maker == "dict" or maker.endswith("Param")  # The SDKs' typed dicts.


def with_value(entry: Entry, data: Data) -> Edit:
    return Edit(entry.value, style_of(entry).spell(data, entry.value))


def with_marker(entry: Entry, marker: Mapping[str, Data]) -> list[Edit]:
    """Adds it to the mapping that the entry is written in."""
    assert entry.brackets
    style, last = style_of(entry), entry.brackets.members[-1].span
    is_keyword = entry.key.text.isidentifier()
    [(key, data)] = marker.items()
    if isinstance(key, Written):
        return entry.brackets.append(key)
    added = f"{key}={style.spell(data, last)}" if is_keyword else style.member(key, data, last)
    return entry.brackets.append(added)
