"""Replaces a cache key that holds personal data with its SHA-256 digest.

The whole key is hashed, so the result has exactly the 64 characters that a key may have.
"""

import ast
import hashlib
import re

from prefixlint.fixes.fix import Edit, Fix, after, before
from prefixlint.fixes.scope import Scope, is_among
from prefixlint.fixes.syntax.code import Code, code_of, is_plain, last_name
from prefixlint.fixes.syntax.entries import PythonEntry, entry_of
from prefixlint.fixes.syntax.imports import importing
from prefixlint.fixes.syntax.names import annotation, bindings, defaults_of
from prefixlint.fixes.syntax.spelling import style_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.personal import find_personal
from prefixlint.model.values import Literal, Text, Value, holes, string
from prefixlint.providers.parameters import KEY


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    key, entry = layout.request.body.get(KEY), entry_of(layout.request.body, KEY)
    if not key or not entry:
        return None
    text = string(key)
    if not isinstance(entry, PythonEntry) or isinstance(entry.node, ast.Constant):
        written = entry.code.span(entry.node) if isinstance(entry, PythonEntry) else entry.value
        if text is None or written != key.place.span():
            return None
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
        edits = [Edit(written, style_of(entry).spell(digest, written))]
    else:
        edits = _in_code(entry, key, layout, scope)
    return Fix("Replace the key with its SHA-256 digest", False, tuple(edits)) if edits else None


def _in_code(entry: PythonEntry, key: Value, layout: Layout, scope: Scope) -> list[Edit]:
    senders = scope.senders(layout, entry, KEY) or []
    keys = [each.request.body.entries[KEY] for each in senders if KEY in each.request.body.entries]
    if keys and all(map(_is_personal, keys)) and not _may_be_absent(entry.code, entry.node):
        return _hashing(entry.code, entry.node, all(isinstance(each, Text) for each in keys))
    # Other requests send a harmless key, or none, through this entry. Hash ours where it is given.
    span, code = key.place.span(), code_of(key.place.source)
    node = code.expression(span) if code else None
    if not (code and node):
        return []
    match code.parents[node]:
        case ast.IfExp(test=test) as choice if choice is entry.node and test is not node:
            return _hashing(code, node)
        case ast.keyword(arg=str(name)) as keyword if "key" in name.lower():
            call = code.parents[keyword]
            if isinstance(call, ast.Call) and is_among(code.span(call), layout.request.filled):
                return _hashing(code, node)
    return []


def _is_personal(key: Value) -> bool:
    if any(hole.value.traits.personal for hole in holes(key)):
        return True
    parts = key.parts if isinstance(key, Text) else ()
    spelled = "".join(part.text if isinstance(part, Literal) else " ? " for part in parts)
    return any(find_personal(spelled))


def _may_be_absent(code: Code, node: ast.expr) -> bool:
    """The digest of `None` would be one key for everybody."""
    sides: list[ast.expr | None] = []
    match node:
        case ast.IfExp():
            sides += node.body, node.orelse
        case ast.BoolOp():
            sides += node.values
        case ast.Name():
            if re.search("None|Optional|Omit|NotGiven", annotation(code, node) or ""):
                return True
            for binding in bindings(code, node.id, node):
                parent = code.parents[binding]
                if isinstance(parent, ast.arguments) and isinstance(binding, ast.arg):
                    sides.append(defaults_of(parent).get(binding))
    return any(
        last_name(side) in ("omit", "NOT_GIVEN", "not_given")
        or (isinstance(side, ast.Constant) and side.value is None)
        for side in sides
    )


def _hashing(code: Code, node: ast.expr, is_text: bool = False) -> list[Edit]:
    imported, span = importing(code, "hashlib", node), code.span(node)
    if imported is None or code.in_string(node) or "hashlib.sha256(" in span.text:
        return []
    if isinstance(node, ast.JoinedStr | ast.Constant) or (is_text and is_plain(node)):
        opening, closing = "", ""
    elif isinstance(node, ast.BinOp):
        opening, closing = "(", ")"
    elif bindings(code, "str", node):
        return []
    else:
        opening, closing = "str(", ")"
    return [
        *imported,
        before(span, f"hashlib.sha256({opening}"),
        after(span, f"{closing}.encode()).hexdigest()"),
    ]
