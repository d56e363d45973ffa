"""Where a value goes: through displays and variables, to the calls that send it."""

import ast
from collections.abc import Iterable, Iterator

from prefixlint.fixes.proofs.variables import Variable, is_builtin, variable
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.code import Code
from prefixlint.fixes.syntax.names import target_of
from prefixlint.model.layout import Layout
from prefixlint.model.request import Site

_SDK_METHODS = frozenset({"create", "parse", "stream", "compact"})
_ADDING = frozenset({"append", "extend", "insert", "update"})


def sdk_calls(code: Code, layouts: Iterable[Layout]) -> set[ast.Call]:
    """Those that send their keywords as they are. A framework or a gateway may change them."""
    calls = set()
    for request in (layout.request for layout in layouts):
        is_direct = request.site is Site.CALL and request.whole
        is_here = request.place.source.path == code.source.path
        if is_direct and is_here and not request.route.translates:
            match call := code.expression(request.place.span()):
                case ast.Call(func=ast.Attribute(attr=method), args=[]) if method in _SDK_METHODS:
                    calls.add(call)
    return calls


class Flow:
    """Follows a value, and every list or dict that comes to hold it."""

    def __init__(self, code: Code, scope: Scope, senders: set[ast.Call]) -> None:
        self.code = code
        self._scope = scope
        self._senders = senders
        self.way: set[ast.AST] = set()  # The expressions that are the value, or hold it.
        self.calls: set[ast.Call] = set()
        # All that gives members to the lists, dicts and calls on its way.
        self.writers: set[ast.AST] = set()

    def is_confined(self, start: ast.AST) -> bool:
        """Whether it goes nowhere but into the senders. `start` may be `d[key] = value`."""
        self.writers.add(start)
        if isinstance(start, ast.Assign):
            return self._stored(start)
        return self._passed(start) if isinstance(start, ast.Call) else self._follow(start)

    def _follow(self, node: ast.AST) -> bool:
        if node in self.way:
            return True
        self.way.add(node)
        code = self.code
        match parent := code.parents[node]:
            case ast.Dict() | ast.List() | ast.Tuple():
                self.writers.add(parent)
                return self._follow(parent)
            case ast.Starred() | ast.BinOp(op=ast.Add()) | ast.ListComp():
                return self._follow(parent)
            case ast.IfExp():
                self.writers.update((parent.body, parent.orelse))
                return node is not parent.test and self._follow(parent)
            case ast.keyword():
                return self._passed(code.parents[parent])
            case ast.Assign(targets=[ast.Subscript()]):
                return self._stored(parent)
            case ast.Assign() | ast.AnnAssign():
                return self._held(target_of(code, node), fresh=False)
            case ast.AugAssign():
                return self._held(parent.target, fresh=True)
            case ast.Call(func=ast.Attribute(value=receiver, attr=method)) if method in _ADDING:
                return self._held(receiver, fresh=True)
        return False

    def _passed(self, call: ast.AST) -> bool:
        if not isinstance(call, ast.Call):
            return False
        self.writers.add(call)
        if call in self._senders:
            self.calls.add(call)
            return True
        return is_builtin(self.code, call.func, "dict") and self._follow(call)

    def _stored(self, statement: ast.Assign) -> bool:
        [target] = statement.targets
        return isinstance(target, ast.Subscript) and self._held(target.value, fresh=True)

    def _held(self, name: ast.expr | None, fresh: bool) -> bool:
        """A container that is changed must be `fresh`: made here, and so nobody else's."""
        found = variable(self.code, name, self._scope) if isinstance(name, ast.Name) else None
        if found is None or (fresh and not all(map(self._is_display, found.values))):
            return False
        self.writers.update(found.values, (update.value for update in found.updates))
        return all(map(self._follow, self._readings(found)))

    def _is_display(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return is_builtin(self.code, node.func, "dict", "list")
        return isinstance(node, ast.Dict | ast.List | ast.ListComp)

    def _readings(self, found: Variable) -> Iterator[ast.Name]:
        """The uses that may get at what it holds."""
        parents = self.code.parents
        for use in found.uses:
            parent = parents[use]
            match parent, parents[parent]:
                case ast.Subscript(ctx=ast.Store()) as store, ast.Assign() if store.value is use:
                    self.writers.add(parents[store])
                case ast.Attribute(attr=method), ast.Call() as call if (
                    method in _ADDING and call.func is parent
                ):
                    self.writers.add(call)
                case ast.Call(func=function), _ if is_builtin(self.code, function, "len"):
                    pass
                case _:
                    yield use
