"""Sorts a set of strings where it is iterated."""

import ast
import re
from collections.abc import Iterator

from prefixlint.fixes.fix import Edit, Fix, after, before
from prefixlint.fixes.proofs.sets import SET_METHODS, SET_OPERATORS, can_be_sorted, is_joined
from prefixlint.fixes.proofs.strings import MAX_STEPS
from prefixlint.fixes.proofs.variables import is_builtin
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.code import Code, code_of, last_name, parse_expression
from prefixlint.fixes.syntax.names import annotation, assigned, bindings, bound_name
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.source import Span
from prefixlint.model.values import Disorder, Unordered, holes

_CONSUMERS = frozenset({"join", "list", "tuple", "enumerate", "map", "filter", "zip", "extend"})
_SET_OF_STRINGS = r"(?i)(frozen|abstract)?set\[str\]"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    span, code = finding.span, code_of(finding.span.source)
    own = next(_iterations(layout, span), None)
    node = code.expression(span) if code else None
    if not (own and code and node) or bindings(code, "sorted", node):
        return None
    inner = [node.value] if isinstance(node, ast.Starred) else getattr(node, "args", [])
    sets = [
        each for each in (node, *inner) if _is_iterated(code, each) and _is_set(code, each, own)
    ]
    if len(sets) != 1 or not _is_placed_exactly(code, sets[0]):
        return None
    every = [each for user in (layout, *scope.made_by_code) for each in _iterations(user, span)]
    if any(each.kind is not Disorder.SET for each in every):
        return None
    [found] = sets
    safe = can_be_sorted(code, found, scope)
    if safe or is_joined(code, found) or _declares_strings(code, found):
        return Fix("Sort the set", safe, _sorting(code, found, ""))
    if not all(each.of_strings for each in every) or bindings(code, "str", node):
        return None
    # What is written as a string may be an Enum's member, and those cannot be compared.
    return Fix("Sort the set", False, _sorting(code, found, ", key=str"))


def _sorting(code: Code, node: ast.expr, key: str) -> tuple[Edit, ...]:
    written, parent = code.span(node), code.parents[node]
    if isinstance(parent, ast.Call) and is_builtin(code, parent.func, "list"):
        return Edit(code.span(parent.func), "sorted"), after(written, key)
    space = " " * code.source.text[written.start - 1].isalnum()  # As in `for x in{...}`.
    return before(written, f"{space}sorted("), after(written, f"{key})")


def _iterations(layout: Layout, span: Span) -> Iterator[Unordered]:
    for hole in holes(layout.request.body):
        unordered = hole.value.traits.unordered
        if unordered and unordered.iterated and unordered.iterated.span() == span:
            yield unordered


def _is_iterated(code: Code, node: ast.expr) -> bool:
    """Whether a list would do as well there."""
    match parent := code.parents[node]:
        case ast.For() | ast.comprehension():
            return parent.iter is node
        case ast.Call():
            return node in parent.args and last_name(parent) in _CONSUMERS
    return isinstance(parent, ast.Starred)


def _is_set(code: Code, node: ast.expr | None, seen: Unordered, steps: int = 0) -> bool:
    """Whether it seems to be one on every call. A parameter may be a list for another caller."""
    if steps > MAX_STEPS:
        return False
    match node:
        case ast.Set() | ast.SetComp() | ast.Call(func=ast.Name(id="set" | "frozenset")):
            return True
        case ast.BinOp(left=inner, op=operator) if isinstance(operator, SET_OPERATORS):
            return _is_set(code, inner, seen, steps + 1)
        case ast.Call(func=ast.Attribute(value=inner, attr=name)) if name in {*SET_METHODS, "copy"}:
            return _is_set(code, inner, seen, steps + 1)
        case ast.IfExp():
            return all(_is_set(code, side, seen, steps + 1) for side in (node.body, node.orelse))
        case ast.Attribute():
            return _holds_set(node.attr, seen, steps)
        case ast.Name() if _declares_strings(code, node):
            return True
        case ast.Name():
            found = bindings(code, node.id, node)
            if len(found) == 1 and isinstance(found[0], ast.alias):
                return _holds_set(found[0].name, seen, steps)
            return _are_sets(code, found, seen, steps)
    return False


def _holds_set(name: str, seen: Unordered, steps: int) -> bool:
    """An attribute or an imported name is looked up in the file where the set is made."""
    if (code := code_of(seen.born.source)) is None:
        return False
    found = [
        node
        for node in code.parents
        if (bound_name(node) == name and not code.function_of(node))
        or (isinstance(node, ast.Attribute) and node.attr == name and type(node.ctx) is ast.Store)
    ]
    return _are_sets(code, found, seen, steps)


def _are_sets(code: Code, targets: list[ast.AST], seen: Unordered, steps: int) -> bool:
    made = [target for target in targets if not isinstance(code.parents[target], ast.AugAssign)]
    return bool(made) and all(_is_set(code, assigned(code, t), seen, steps + 1) for t in made)


def _declares_strings(code: Code, node: ast.expr) -> bool:
    return re.fullmatch(_SET_OF_STRINGS, annotation(code, node) or "") is not None


def _is_placed_exactly(code: Code, node: ast.expr) -> bool:
    """Python 3.11 misplaces some expressions inside f-strings."""
    parsed = parse_expression(code.source, code.span(node).text)
    return parsed is not None and ast.dump(parsed) == ast.dump(node)
