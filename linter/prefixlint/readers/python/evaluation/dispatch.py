"""Finds what an object out of sight may be: by its annotation, its subclasses or its methods."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Condition, Unknown, Value
from prefixlint.readers.python.code.call_graph import CallGraph
from prefixlint.readers.python.code.definitions import Class, Symbol
from prefixlint.readers.python.code.index import Index, overriders
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.references import annotated_with
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import classes, scopes
from prefixlint.readers.python.evaluation.budget import MAX_ALTERNATIVES
from prefixlint.readers.python.evaluation.demand import untagged
from prefixlint.readers.python.evaluation.merging import either
from prefixlint.readers.python.evaluation.objects import NONE, Closure, Definition, Instance

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


_FEW = 3
_MOST = MAX_ALTERNATIVES - 1


def one_of(options: Sequence[Value], subject: object, place: Place) -> Value:
    """Choices with one subject go together: whoever takes an option of one takes it of all."""
    which, picked = Unknown(place, key=hash(("which", subject))), options[-1]
    for number, option in reversed(list(enumerate(options[:-1]))):
        label = repr(option.cls.symbol if isinstance(option, Instance) else number)
        picked = either(Condition(which, place, label), option, picked)
    return picked


def annotated(m: Machine, unknown: Unknown) -> Value | None:
    """An instance or a class, for an unknown value whose annotation names one of the project's."""
    if unknown.key in m.annotations and unknown.key not in m.once:
        m.once[unknown.key] = _of_type(m, unknown, *m.annotations[unknown.key]) or NONE
    found = m.once.get(unknown.key)
    return None if found is NONE else found


def _of_type(m: Machine, unknown: Unknown, annotation: ast.expr, module: Module) -> Value | None:
    reference = annotated_with(annotation, {})
    name, *members = reference.removesuffix("()").split(".")
    found = scopes.global_of(m, module, name)
    for member in members:
        found = found and m.attribute(found, member, unknown.place)
    if not isinstance(found, Definition) or not classes.has_instances(m, found.cls):
        return None
    return _as(m, unknown, found.cls) if reference.endswith("()") else found


def _as(m: Machine, unknown: Unknown, cls: Class) -> Value:
    made = classes.unseen_instance(cls, unknown.place, untagged(unknown))
    return m.once.setdefault((unknown.key, cls), made)


def by_method(m: Machine, unknown: Unknown, name: str, place: Place) -> Value | None:
    """The classes whose method of that name the index takes this call to."""
    methods = m.world.ask(CallGraph.dispatch, m.scope, name)
    owners = _likeliest(m, {method.owner: method for method in methods}, place)
    # A base class stands for its subclasses.
    bases = (cls for cls in owners if set(owners).isdisjoint(classes.lineage(m, cls)[1:]))
    options = [_as(m, unknown, cls) for cls in bases]
    return one_of(options, unknown.key, unknown.place) if options else None


def typed(m: Machine, value: Value, name: str) -> Value:
    """An unknown value as its annotation has it, if that type or a subtype has the member."""
    known = annotated(m, value) if type(value) is Unknown and value.key in m.annotations else None
    if not isinstance(known, Instance | Definition):
        return value
    cls = known.cls.symbol
    has_it = m.world.ask(Index.member, cls, name) or m.world.ask(overriders, cls, name)
    return known if has_it else value


def implementations(m: Machine, instance: Instance, name: str, place: Place) -> Value:
    """An object out of sight, as each of its possible classes that gives a member a meaning."""
    if instance.arguments or instance.wanted is not None or m.probing:
        return instance
    heirs = m.world.ask(overriders, instance.cls.symbol, name)
    members = {heir: m.world.ask(Index.member, heir, name) for heir in heirs}
    options: list[Value] = [
        m.once.setdefault((instance, cls), replace(instance, cls=cls, entries={}, general=instance))
        for cls in _likeliest(m, members, place)
    ]
    own = classes.member(m, instance.cls, name) if options else None
    is_abstract = isinstance(own, Closure) and own.function.is_stub
    if not options or (not is_abstract and m.world.ask(Index.member, instance.cls.symbol, name)):
        options.append(instance)
    return m.narrow(one_of(options, id(instance), place))


def redefines(m: Machine, view: Instance, name: str) -> bool:
    classes_of = (each.cls.symbol for each in (view, view.general or view))
    own, inherited = (m.world.ask(Index.member, cls, name) for cls in classes_of)
    return own != inherited


def _likeliest(m: Machine, members: Mapping[Symbol, Symbol | None], place: Place) -> list[Class]:
    """Of many classes, those whose member sends, or gives what a finding could rest on."""

    def interest(cls: Symbol) -> int:
        member = members[cls] or cls
        summary = m.world.ask(Summaries.summary, member)
        sends = m.frame.recording and m.world.ask(Summaries.sender, member)
        return 4 * bool(sends) + 2 * summary.changing + summary.material

    ranked = list(members)
    if len(ranked) > _FEW:
        ranked = sorted(filter(interest, ranked), key=interest, reverse=True)
    if len(ranked) > _MOST:
        m.cut(place, f"only {_MOST} of {len(ranked)} implementations are followed")
    return list(filter(None, map(m.world.cls, ranked[:_MOST])))
