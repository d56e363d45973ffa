"""The project's own classes: their lineage, their members, and how an instance begins."""

from __future__ import annotations

import ast
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Lifetime, Run, Text, Unknown, Value, text_of
from prefixlint.readers.python.code.definitions import CONSTRUCTORS, Class, Function, last_name
from prefixlint.readers.python.evaluation import entries, origins
from prefixlint.readers.python.evaluation.budget import (
    BODY_STEPS,
    CALL_STEPS,
    PLAIN_CALL_STEPS,
    OutOfStepsError,
)
from prefixlint.readers.python.evaluation.decisions import Decisions
from prefixlint.readers.python.evaluation.demand import postpone, tagged, thoroughly
from prefixlint.readers.python.evaluation.objects import (
    Call,
    Closure,
    Definition,
    Instance,
    Phase,
    Window,
    call_with,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import altered, derived, part_of, with_name
from prefixlint.readers.python.sites.freezing import remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_FIELD_MAKERS = ("field", "Field", "PrivateAttr", "ib")
_VALIDATORS = ("model_validate", "parse_obj", "parse_raw", "parse_file")
_MADE_AFRESH = (Cause.UUID, Cause.CLOCK, Cause.DATE)
_PLAIN_BASES = frozenset({"ABC", "BaseModel", "Generic", "Protocol", "NamedTuple", "object", "str"})


def lineage(m: Machine, cls: Class) -> list[Class]:
    def compute() -> list[Class]:
        with m.spawn(cls.module, Phase.IMPORT) as importer:
            named = (base for base in cls.node.bases if last_name(base) not in _PLAIN_BASES)
            bases = list(map(importer.evaluate, named))
        above = [
            each for base in bases if isinstance(base, Definition) for each in lineage(m, base.cls)
        ]
        # A shared ancestor comes after everything that inherits from it.
        return [cls, *reversed(dict.fromkeys(reversed(above)))]

    return m.world.remember(("lineage", cls), compute, [cls])


def base_names(m: Machine, cls: Class) -> set[str]:
    return {last_name(base) for each in lineage(m, cls) for base in each.node.bases}


def is_enum(m: Machine, cls: Class) -> bool:
    return any(name.endswith("Enum") for name in base_names(m, cls))


def has_instances(m: Machine, cls: Class) -> bool:
    """An enum's member stands for its value, and a TypedDict makes a plain dict."""
    return not is_enum(m, cls) and "TypedDict" not in base_names(m, cls)


def own_member(m: Machine, cls: Class, name: str) -> Value | None:
    if name in cls.methods:
        method = cls.methods[name]
        return Closure(method, entries.place_of(method))
    node = cls.attributes.get(name)
    if isinstance(node, ast.ClassDef):
        return Definition(cls.module.class_of(node), entries.place_of(cls))
    if node is None:
        return None
    if isinstance(node, ast.Call) and last_name(node) == "auto":
        return text_of(name.lower(), entries.place_of(cls))

    def compute() -> Value:
        with m.spawn(cls.module, Phase.IMPORT) as importer:
            importer.frame.owner = cls
            place = importer.place(node)
            return entries.at_import(importer, lambda: _declared(importer, node), place)

    return m.world.remember((cls, name), compute, None)


def _declared(m: Machine, node: ast.expr) -> Value:
    """A library's field, such as `param.Dict(default=...)`, holds its default until it is set."""
    value = m.evaluate(node)
    defaults = [each.value for each in getattr(node, "keywords", ()) if each.arg == "default"]
    if type(value) is not Unknown or not defaults:
        return value
    unset = Unknown(value.place, key=value.key)
    return entries.unknown_or_default(unset, m.evaluate(defaults[0]))


def validated(m: Machine, definition: Definition, name: str, call: Call) -> Value | None:
    """Pydantic's ways to make an object from data."""
    if not name.startswith(_VALIDATORS) or not call.args:
        return None
    given = m.view(call.args[0])
    if type(given) is Fields:
        return construct(m, definition, Call((), given, call.place))
    return unseen_instance(definition.cls, call.place, derived(m, [given], call.place))


def member(m: Machine, cls: Class, name: str, after: Class | None = None) -> Value | None:
    line = lineage(m, cls)
    start = line.index(after) + 1 if after in line else 0
    for each in line[start:]:
        if found := own_member(m, each, name):
            return found
    return None


def construct(m: Machine, definition: Definition, call: Call) -> Value:
    cls = definition.cls
    if call.args and is_enum(m, cls):
        return call.args[0]
    if "TypedDict" in base_names(m, cls):
        return m.own(replace(call.keywords, place=call.place))
    phase = Phase.CONSTRUCTION if m.frame.is_module else m.phase
    # What a constructor makes is as old as its owner, whenever it is first asked for.
    epoch = m.mark().epoch if m.backdated is None else m.backdated + 1
    made = Instance({}, {}, call.place, cls=cls, arguments=call, phase=phase, epoch=epoch)
    return m.own(made)


def with_changes(m: Machine, instance: Instance, changes: Fields) -> Instance:
    """A copy of a dataclass, made anew from the same arguments and then the changes."""
    given = instance.arguments or call_with(instance.place)
    names = {name: None for cls in reversed(lineage(m, instance.cls)) for name in cls.fields}
    contents = m.view(instance)
    assert isinstance(contents, Fields)
    positional = dict(zip(names, given.args, strict=False))
    merged = {**positional, **given.keywords.entries, **contents.entries, **changes.entries}
    unseen = Run(instance.origin or Unknown(instance.place), (), instance.place)
    rest = changes.rest or (given.keywords.rest if instance.arguments else unseen)
    arguments = Call((), Fields(merged, {}, changes.place, rest), changes.place)
    return m.own(replace(instance, entries={}, keys={}, arguments=arguments))


def unseen_instance(cls: Class, place: Place, origin: Unknown | None = None) -> Instance:
    return Instance({}, {}, place, cls=cls, origin=origin)


def initial_attribute(m: Machine, instance: Instance, name: str) -> Value | None:
    """What construction gives an attribute. Only the statements that bear on it are followed."""
    members = (member(m, instance.cls, each) for each in CONSTRUCTORS if instance.wanted is None)
    constructors = [each.function for each in members if isinstance(each, Closure)]
    if not constructors:
        return field_value(m, instance, name)
    if (instance.cls, name) in m.constructing:  # It is copied from another object of its class.
        return None
    tag, mark, limit = f"@{instance.cls.symbol}={name}", m.mark(), m.step_limit
    in_passing = (not m.thorough or m.steps > m.call_limit) and tag not in m.wanted
    m.step_limit = m.room(PLAIN_CALL_STEPS if in_passing else CALL_STEPS + BODY_STEPS)
    try:
        with nullcontext() if in_passing else thoroughly(m):
            built = _constructed(m, instance, name, constructors)
    except OutOfStepsError:
        if m.steps > limit:
            raise
        m.undo(mark)
        if not in_passing:
            m.cut(instance.place, f"what `{name}` is set to is past the budget, and is unknown")
        postpone(m, tag)
        return tagged(unseen_attribute(instance, name, instance.place), [tag])
    finally:
        m.step_limit = limit
    m.keep_writes(mark)
    return built.entries.get(name) or field_value(m, instance, name)


def _constructed(m: Machine, instance: Instance, name: str, constructors: list[Function]) -> Fields:
    wanted = frozenset({f"self.{name}"})
    scratch = m.own(replace(instance, entries={}, keys={}, general=None, wanted=wanted))
    first_born, outer = len(m.born), (m.decisions, m.backdated, m.call_limit, m.testing)
    m.decisions, m.backdated = Decisions(), instance.epoch - 1
    unseen = [] if instance.arguments else [(instance.cls, name)]
    constructing, m.constructing = m.constructing, [*m.constructing, *unseen]
    m.call_limit, m.testing = max(m.call_limit, m.steps + PLAIN_CALL_STEPS), False
    try:
        with suppress(PathRaisesError):
            for constructor in constructors:
                entries.run_constructor(m, constructor, scratch)
    finally:
        m.decisions, m.backdated, m.call_limit, m.testing = outer
        m.constructing = constructing
    built = m.view(scratch)
    assert isinstance(built, Fields)
    scratch.wanted = None
    # What construction made is as old as the object, whichever branch first asks for it.
    for container in islice(reversed(m.born), len(m.born) - first_born + 1):
        m.born[container] = instance.epoch
    return built


def field_value(m: Machine, instance: Instance, name: str) -> Value | None:
    """A declared field of a dataclass or a model: its argument, or else its default."""
    line = lineage(m, instance.cls)
    fields = {each: cls for cls in reversed(line) for each in cls.fields}
    arguments, generated = instance.arguments, not any("__init__" in cls.methods for cls in line)
    if generated and arguments:
        position = list(fields).index(name) if name in fields else None
        given = arguments.argument(position, name)
        if given:
            return entries.given_or(given, name, lambda: _default(m, instance, name))
    if name not in fields:
        return None
    default = _default(m, instance, name)
    from_outside = "BaseSettings" in base_names(m, instance.cls)
    left_out = arguments and not arguments.keywords.rest and not from_outside
    if not generated or (left_out and default):
        return default
    unknown = unseen_attribute(instance, name, instance.place)
    m.annotations.setdefault(unknown.key, (fields[name].fields[name], fields[name].module))
    if from_outside:
        unknown.lifetime, unknown.cause = Lifetime.PROCESS, Cause.SETTING
    made_here = isinstance(default, Unknown) and default.cause in _MADE_AFRESH
    is_loaded = bool(instance.origin or arguments)  # A stored record brings its own id and time.
    if (made_here and not is_loaded) or isinstance(default, Window):
        return default
    unseen = entries.unknown_or_default(unknown, default)
    if arguments or (instance.origin and unknown.lifetime > Lifetime.UNKNOWN):
        return unseen
    return origins.argument(m, unseen, instance.cls.symbol, name, list(fields).index(name))


def _default(m: Machine, instance: Instance, name: str) -> Value | None:
    cls = next((each for each in lineage(m, instance.cls) if each.attributes.get(name)), None)
    if cls is None:
        return None
    node = cls.attributes[name]
    if not isinstance(node, ast.Call) or last_name(node) not in _FIELD_MAKERS:
        return own_member(m, cls, name)
    options = {keyword.arg: keyword.value for keyword in node.keywords}
    factory = options.get("default_factory") or options.get("factory")
    default = options.get("default") or next(iter(node.args), None)
    with m.inside(m.new_frame(cls.module), instance.phase):
        if factory:
            made = m.invoke(m.evaluate(factory), call_with(m.place(factory)))
            if isinstance(made, Unknown | Text):
                return remap(made, lambda each: altered(each, epoch=instance.epoch))
            if made in m.born:  # It is as old as the object, whichever round first asks for it.
                m.born[made] = instance.epoch
            return made
        if default is None or getattr(default, "value", None) is ...:
            return None
        return m.evaluate(default)


def unseen_attribute(instance: Instance, name: str, place: Place) -> Unknown:
    arguments = instance.arguments
    unpacked = arguments.keywords.rest if arguments else None
    origin = instance.origin or (unpacked.source if unpacked else None)
    if origin:
        return part_of(origin, name, place)
    inputs = frozenset() if arguments else frozenset({"self"})
    unknown = Unknown(place, key=hash((id(instance.whole), name)), inputs=inputs)
    return with_name(unknown, f"{instance.cls.name}.{name}", place, per_object=True)
