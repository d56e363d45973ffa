"""Recognises loops that walk a history from its newest turn, and keep only so much of it.

Each new item then pushes out an old one. Evaluation follows one round of such a loop, and so never
sees the count pass its limit.
"""

import ast
from collections.abc import Iterator, Sequence

from prefixlint.readers.python.code.signs import CONTENT_KEYS
from prefixlint.readers.python.code.steps import Step, callee_name


def pruning_test(steps: Sequence[Step]) -> ast.expr | None:
    """The test of the count, in the first loop that removes whatever is past a count."""
    operators = (getattr(node, "op", None) for step in steps for node in step.nodes)
    if any(isinstance(op, ast.Mod | ast.FloorDiv) for op in operators):
        return None  # It rounds the count, to prune in blocks.
    nodes = (step.node for step in steps)
    loops = (node for node in nodes if isinstance(node, ast.For) and _runs_backwards(node.iter))
    return next((test for loop in loops for test in _tests_of_a_count(loop)), None)


def budget_of(loop: ast.For | ast.AsyncFor) -> ast.expr | None:
    """The size at which it stops, if it takes turns from the newest back."""
    stops = (
        node.test
        for node in loop.body
        if isinstance(node, ast.If)
        and any(isinstance(each, ast.Break) for each in (*node.body, *node.orelse))
    )
    orderings = ast.Gt | ast.GtE | ast.Lt | ast.LtE
    tests = (each for test in stops for each in ast.walk(test) if isinstance(each, ast.Compare))
    size = next((each.comparators[0] for each in tests if isinstance(each.ops[0], orderings)), None)
    return size if size and _runs_backwards(loop.iter) else None


def sorts_its_walk(loop: ast.For | ast.AsyncFor) -> bool:
    """`os.walk` goes on in the order that its caller leaves the names in."""
    is_walk = isinstance(loop.iter, ast.Call) and callee_name(loop.iter) == "walk"
    calls = (node for node in ast.walk(loop) if isinstance(node, ast.Call))
    return is_walk and any(callee_name(call) in ("sort", "sorted") for call in calls)


def takes_older_part(function: ast.AST, recent: ast.Slice) -> bool:
    """Whether it also takes the turns ahead of those, as a compaction does to summarise them."""
    slices = {
        node.slice: ast.dump(node.value)
        for node in ast.walk(function)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    }
    return any(
        ast.dump(each.upper) == ast.dump(recent.lower or recent)
        or (isinstance(each.upper, ast.Name) and owner == slices.get(recent) and each.lower)
        for each, owner in slices.items()
        if each.upper
    )


def counted_from_end(function: ast.AST, start: ast.expr | None) -> ast.expr | None:
    """The `kept` of `start = len(turns) - kept`, however `start` is then moved to a turn's edge."""
    parts = [part for value in _assigned_to(function, start) for part in ast.walk(value)]
    if any(isinstance(part, ast.FloorDiv | ast.Mod) for part in parts):
        return None  # It is rounded, to trim in blocks.
    for part in parts:
        match part:
            case ast.BinOp(ast.Call(ast.Name("len")), ast.Sub(), kept):
                return kept
    return None


def is_halved(function: ast.AST, start: ast.expr | None) -> bool:
    """As in `kept = limit // 2` and `turns[-kept:]`, which leaves room to grow."""
    count = start.operand if isinstance(start, ast.UnaryOp) else None
    return any(ast.unparse(value).endswith("// 2") for value in _assigned_to(function, count))


def _assigned_to(function: ast.AST, variable: ast.expr | None) -> Iterator[ast.expr]:
    for node in ast.walk(function) if isinstance(variable, ast.Name) else ():
        match node:
            case ast.Assign([ast.Name(name)], value) if name == getattr(variable, "id", None):
                yield value


def replaces_its_list(function: ast.AST, bounds: ast.Slice) -> bool:
    """As in `turns = turns[2:]`, or a helper's result. Any other slice leaves the list as long."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.Return):
            parts = (each for each in ast.walk(node) if isinstance(each, ast.Subscript))
            if sliced := next((each.value for each in parts if each.slice is bounds), None):
                if isinstance(node, ast.Assign):
                    return ast.unparse(node.targets[0]).startswith(ast.unparse(sliced))
                return getattr(bounds.lower, "value", None) != 1  # That leaves out a system turn.
    return False


def _runs_backwards(iterable: ast.expr) -> bool:
    spelled = ast.unparse(iterable)
    return "reversed(" in spelled or spelled.endswith(("[::-1]", ", -1)"))


def _tests_of_a_count(loop: ast.For) -> Iterator[ast.expr]:
    inside = list(ast.walk(loop))
    counted = (node for node in inside if isinstance(node, ast.AugAssign))
    counters = {
        ast.unparse(node.target)
        for node in counted
        if ast.unparse(node.value) == "1" and isinstance(node.op, ast.Add)
    }
    for node in inside:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id=name)) as test) if name in counters:
                if any(map(_removes, ast.walk(node))):
                    yield test


def _removes(node: ast.AST) -> bool:
    match node:
        case ast.Delete() | ast.Call(func=ast.Attribute(attr="pop" | "remove")):
            return True
        case ast.Subscript(ctx=ast.Store(), slice=ast.Constant(value=key)):
            return key in CONTENT_KEYS
    return False
