"""What a file says by itself: definitions, imports, annotations, calls, stores and flows.

Facts depend on a file's bytes alone, so they are cached by those.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntFlag
from typing import NamedTuple

from prefixlint.providers.catalog import profile_of
from prefixlint.readers.python.code import signs
from prefixlint.readers.python.code.definitions import MODULE_BODY, PROPERTIES, Class, Function
from prefixlint.readers.python.code.likeness import Likeness, own_name
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.references import (
    UNKNOWN,
    annotated_with,
    imported_by,
    last_part,
    reference_to,
    references_in,
)
from prefixlint.readers.python.code.steps import BUILT_IN, YIELDED, Step, with_inner

NAMED_ONLY = -1  # In the place of a count of arguments: the function is used as a value.
# The name that a call is written with, its reference, its positional arguments and its keywords.
CallFact = tuple[str, str, int, tuple[str, ...]]
_IDLE_CALLS = BUILT_IN | signs.OBSERVERS | signs.MUTATORS
_SCALARS = ("int()", "float()", "bool()")
_LONGEST_MODEL_NAME = 48


class Holds(IntFlag):
    """What is written out in the statements that make a value."""

    TEXT = 1
    REQUEST_PART = 2  # A turn, a tool, a marker or a model's name.
    SET = 4
    REPLY = 8


class Flow(NamedTuple):
    """What a value is made of, whatever the order of the statements."""

    holds: int = 0
    references: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()


class Variable(NamedTuple):
    types: tuple[str, ...]  # References to what it may be.
    flow: Flow


class FunctionFacts(NamedTuple):
    parameters: tuple[str, ...]  # Without the receiver, and with `*` and `**` for the starred ones.
    required: int
    returns: str
    is_stub: bool
    is_property: bool
    shows_request: bool
    may_send: bool
    sends: bool  # Through a library's method, in its own body.
    calls: tuple[CallFact, ...]
    output: Flow  # Of its result, and of what it stores in its arguments.
    own_reads: tuple[str, ...]  # As `self.x`.
    stores: tuple[str, ...]  # References. One that ends in `[]` is changed in place.
    changes_arguments: bool


class FileFacts(NamedTuple):
    functions: dict[str, FunctionFacts]
    classes: dict[str, tuple[str, ...]]  # With their bases.
    variables: dict[str, Variable]  # Globals, imports and, as `Class.name`, attributes.
    stars: tuple[str, ...]  # The modules that it imports everything from.
    broken: bool = False  # All of it, or a cell, does not parse.


def facts_of(module: Module) -> FileFacts:
    found = FileFacts({}, {}, {}, (), bool(module.errors))
    stars: list[str] = []
    for name, cls in module.classes.items():
        found.classes[name] = tuple(reference_to(b, {}).removesuffix("[]") for b in cls.node.bases)
        for attribute, variable in _declared_in(cls):
            found.variables[f"{name}.{attribute}"] = variable
    for key, function in module.functions.items():
        body = _Body(function)
        found.functions[key] = body.facts()
        stars += body.stars
        for name, (types, flow) in body.variables():
            known, earlier = found.variables.get(name, Variable((), Flow()))
            references = _distinct([*earlier.references, *flow.references])
            flow = Flow(earlier.holds | flow.holds, references)
            found.variables[name] = Variable(_distinct([*known, *types]), flow)
    return found._replace(stars=tuple(stars))


def _declared_in(cls: Class) -> Iterator[tuple[str, Variable]]:
    for name, value in cls.attributes.items():
        if not isinstance(value, ast.ClassDef):
            types = [annotated_with(cls.fields[name], {})] if name in cls.fields else []
            types = types or list(references_in(value, {}) if value else ())
            nodes = list(ast.walk(value)) if value else []
            named = (node for node in nodes if isinstance(node, ast.Name | ast.Attribute))
            references = _distinct(reference_to(node, {}) for node in named)
            yield name, Variable(tuple(types), Flow(_held_in(nodes), references))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


def _held_in(nodes: Iterable[ast.AST]) -> int:
    holds = 0
    for node in nodes:
        if type(node) is ast.Constant and type(text := node.value) is str:
            if len(text) >= signs.SOME_TEXT and " " in text:
                holds |= Holds.TEXT.value
            elif "-" in text and len(text) < _LONGEST_MODEL_NAME and profile_of(text):
                holds |= Holds.REQUEST_PART.value
        elif type(node) is ast.Dict:
            keys = {key.value for key in node.keys if type(key) is ast.Constant}
            holds |= 0 if keys.isdisjoint(signs.REQUEST_KEYS) else Holds.REQUEST_PART.value
        elif type(node) is ast.Call and any(each.arg == "role" for each in node.keywords):
            holds |= Holds.REQUEST_PART.value
        elif type(node) is ast.Set or type(node) is ast.SetComp:
            holds |= Holds.SET.value
    return holds


class _Body:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.is_module = function.name == MODULE_BODY
        self.steps = list(with_inner(function.steps))
        self.stars: list[str] = []
        self.writers: defaultdict[str, list[Step]] = defaultdict(list)
        self.types: defaultdict[str, list[str]] = defaultdict(list)
        self.bound: dict[str, str] = {}  # For each local variable, what it is.
        signature = function.node.args
        starred = [each.arg for each in (signature.vararg, signature.kwarg) if each]
        self.parameters = {*function.parameter_names[function.is_method :], *starred}
        for name in () if self.is_module else {name for s in self.steps for name in s.writes}:
            if name not in function.declared_global and "." not in name:
                self.bound[name] = UNKNOWN
        self.bound |= dict.fromkeys(starred, UNKNOWN)
        for each in function.parameters[function.is_method :]:
            self._bind(each.arg, [annotated_with(each.annotation, {})])
        for step in self.steps:
            self._note(step)

    def _note(self, step: Step) -> None:
        node = step.node
        for name in (*step.writes, *step.changes, *step.touches) if not step.inner else ():
            self.writers[name].append(step)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for name, reference in imported_by(node):
                self.stars += [reference[:-2]] * (name == "*")
                self._bind(name, [reference])
        elif type(node) is ast.AnnAssign and len(step.writes) == 1:
            self._bind(min(step.writes), [annotated_with(node.annotation, self.bound)])
        elif type(node) is ast.Assign and own_name(node.targets[0]) and len(step.writes) == 1:
            self._bind(min(step.writes), references_in(node.value, self.bound))
        elif not step.inner and not hasattr(node, "name"):
            for name in step.writes:
                self._bind(name, [UNKNOWN])

    def _bind(self, name: str, types: Iterable[str]) -> None:
        known = self.types[name]
        known += (each for each in types if each not in known)
        if name in self.bound or name in self.parameters:
            self.bound[name] = known[0] if len(known) == 1 else UNKNOWN

    def variables(self) -> Iterator[tuple[str, Variable]]:
        owner = self.function.owner
        for name in self.writers:
            is_attribute = owner is not None and name.startswith("self.")
            is_global = self.is_module or name in self.function.declared_global
            if name in self.types or (is_attribute and name != "self.*"):
                if owner and is_attribute:
                    key = owner.name + name.removeprefix("self")
                    yield key, Variable(tuple(self.types.get(name, ())), self._flow([], [name]))
                elif is_global:
                    yield name, Variable(tuple(self.types[name]), self._flow([], [name]))

    def facts(self) -> FunctionFacts:
        function = self.function
        signature = function.node.args
        names = function.parameter_names[function.is_method :]
        changed = {name for step in self.steps for name in (*step.changes, *step.touches)}
        changed_locals = [name for name in changed if name in self.bound]
        changes_arguments = bool(changed_locals and self._flow([], changed_locals).parameters)
        returns = annotated_with(getattr(function.node, "returns", None), {})
        results = [step for step in self.steps if type(step.node) is ast.Return]
        outputs = [YIELDED, *(changed & self.parameters)]
        return FunctionFacts(
            (*names, *["*"] * bool(signature.vararg), *["**"] * bool(signature.kwarg)),
            sum(name not in function.defaults for name in names),
            returns,
            function.is_stub,
            not function.decorators.isdisjoint(PROPERTIES),
            function.shows_request,
            function.may_send,
            any(step.likeness is Likeness.SEND for step in self.steps),
            tuple(sorted(set(self._calls()))),
            self._flow([] if returns in _SCALARS else results, outputs),
            _distinct(name for step in self.steps for name in step.reads if "." in name),
            _distinct(self._stores()),
            changes_arguments,
        )

    def _calls(self) -> Iterator[CallFact]:
        for call in (node for step in self.steps for node in step.nodes if type(node) is ast.Call):
            name, keywords = own_name(call.func), call.keywords
            if name in signs.OBSERVERS:
                continue
            reference = reference_to(call.func, self.bound)
            if name not in _IDLE_CALLS or reference.endswith((f"().{name}", f"self.{name}")):
                given = [keyword.arg or "**" for keyword in keywords]
                given += ["*"] * any(type(arg) is ast.Starred for arg in call.args)
                yield name, reference, len(call.args), tuple(given)
            for value in () if name in _IDLE_CALLS else (*call.args, *(k.value for k in keywords)):
                if named := own_name(value):
                    reference = reference_to(value, self.bound)
                    if reference != UNKNOWN and last_part(reference) == named:
                        yield named, reference, NAMED_ONLY, ()

    def _stores(self) -> Iterator[str]:
        for step in self.steps:
            for name in step.writes:
                if "." in name or name in self.function.declared_global:
                    yield name
            for name in step.changes:
                root = self.bound.get(name, name)
                if root.startswith("self."):  # A local may stand for an attribute, or a part of it.
                    root = ".".join(root.replace("[", ".").split(".")[:2])
                if root.replace("self.", "").isidentifier():
                    yield f"{root}[]"
            for node in step.nodes if step.changes else ():
                if type(node) is ast.Attribute and type(node.ctx) is ast.Store:
                    yield reference_to(node, self.bound)

    def _flow(self, steps: list[Step], names: list[str]) -> Flow:
        """A global or an attribute is a variable of its own, and is only referred to."""
        holds, references = 0, set[str]()
        seen, used = set(names), dict.fromkeys(steps)
        used.update((step, None) for name in names for step in self.writers.get(name, ()))
        waiting = list(used)
        for step in waiting:
            if step.likeness is Likeness.SEND:
                holds |= Holds.REPLY.value
                continue
            holds |= _held_in(step.nodes)
            for node in step.nodes:
                if type(node) is ast.Attribute:
                    references.add(reference_to(node, self.bound))
            for name in step.reads - seen:
                seen.add(name)
                if name in self.bound:
                    further = [each for each in self.writers.get(name, ()) if each not in used]
                    used.update(dict.fromkeys(further))
                    waiting += further
                if name not in _IDLE_CALLS or name in ("set", "frozenset", "input", "open"):
                    references.add(self.bound.get(name, name))
        idle = (each for each in references if each[0] == UNKNOWN and last_part(each) in BUILT_IN)
        kept = references - {UNKNOWN, *idle}
        return Flow(holds, _distinct(kept), _distinct(seen & self.parameters))
