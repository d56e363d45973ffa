"""Replaces a cache key that holds personal data with its SHA-256 digest.

The whole key is hashed, so the result has exactly the 64 characters that a key may have.
"""

import ast
import hashlib

from prefixlint.fixes.fix import Edit, Fix, after, before
from prefixlint.fixes.proofs.strings import STRING_METHODS, is_string
from prefixlint.fixes.scope import Scope, is_among
from prefixlint.fixes.syntax.code import Code, code_of, is_plain
from prefixlint.fixes.syntax.entries import PythonEntry, entry_of
from prefixlint.fixes.syntax.imports import importing
from prefixlint.fixes.syntax.names import bindings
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
    if keys and all(map(_is_personal, keys)) and (edits := _hashing(entry.code, entry.node, scope)):
        return edits
    # Other requests send a harmless key, or none, through this entry. Hash ours where it is given.
    span, code = key.place.span(), code_of(key.place.source)
    node = code.expression(span) if code else None
    if not (code and node):
        return []
    match code.parents[node]:
        case ast.IfExp(test=test) as choice if choice is entry.node and test is not node:
            return _hashing(code, node, scope)
        case ast.keyword(arg=str(name)) as keyword if "key" in name.lower():
            call = code.parents[keyword]
            if isinstance(call, ast.Call) and is_among(code.span(call), layout.request.filled):
                return _hashing(code, node, scope)
    return []


def _is_personal(key: Value) -> bool:
    if any(hole.value.traits.personal for hole in holes(key)):
        return True
    parts = key.parts if isinstance(key, Text) else ()
    spelled = "".join(part.text if isinstance(part, Literal) else " ? " for part in parts)
    return any(find_personal(spelled))


def _is_present(code: Code, node: ast.expr, scope: Scope) -> bool:
    """The digest of `None` would be one key for everybody."""
    match code.parents[node]:
        case ast.IfExp(test=test, body=body) if body is node and ast.dump(test) == ast.dump(node):
            return True
    match node:
        case ast.BinOp(op=ast.Add()):
            return True
        case ast.Call(func=ast.Attribute(attr=method)) if method in STRING_METHODS:
            return True
    return is_string(code, node, scope)


def _hashing(code: Code, node: ast.expr, scope: Scope) -> list[Edit]:
    imported, span = importing(code, "hashlib", node), code.span(node)
    if imported is None or code.in_string(node) or "hashlib.sha256(" in span.text:
        return []
    if not is_string(code, node, scope):
        if bindings(code, "str", node):
            return []
        opening, closing = "str(", ")"
    else:
        opening, closing = ("(", ")") if isinstance(node, ast.BinOp | ast.IfExp) else ("", "")
    opening, closing = f"hashlib.sha256({opening}", f"{closing}.encode()).hexdigest()"
    if not _is_present(code, node, scope):
        if not is_plain(node):
            return []
        closing += f" if {span.text} else None"
        if isinstance(code.parents[node], ast.IfExp):
            opening, closing = f"({opening}", f"{closing})"
    return [*imported, before(span, opening), after(span, closing)]
