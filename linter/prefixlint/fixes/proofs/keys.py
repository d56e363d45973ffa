"""The values that a key of a dict or a call can get on its way to the SDK."""

import ast
from collections.abc import Iterable, Iterator

from prefixlint.fixes.proofs.flow import Flow
from prefixlint.fixes.proofs.variables import is_builtin


def values_given(flow: Flow, key: str, writers: Iterable[ast.AST]) -> Iterator[ast.expr | None]:
    """None stands for one that is out of sight, as in `**options`."""
    for writer in writers:
        members = _members(flow, writer)
        if members is None and writer not in flow.way:
            yield None
        for written, value in members or ():
            if isinstance(written, ast.Constant):
                yield from [value] if written.value == key else []
            elif written is not None:
                yield None
            elif value not in flow.way:  # What is on the way has its own writers.
                yield from values_given(flow, key, [value])


def _members(flow: Flow, writer: ast.AST) -> list[tuple[ast.expr | None, ast.expr]] | None:
    """A spread has no key."""
    match writer:
        case ast.Dict():
            return list(zip(writer.keys, writer.values, strict=True))
        case ast.Assign(targets=[ast.Subscript(slice=written)]):
            return [(written, writer.value)]
        case ast.Call(func=function, args=arguments, keywords=keywords):
            updates = isinstance(function, ast.Attribute) and function.attr == "update"
            is_known = writer in flow.calls or is_builtin(flow.code, function, "dict")
            if is_known or (updates and writer in flow.writers):
                named = [(ast.Constant(k.arg) if k.arg else None, k.value) for k in keywords]
                return [*((None, argument) for argument in arguments), *named]
    return None
