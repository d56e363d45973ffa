"""Resolves the facts across a program: what a reference means, and how the classes are related.

Nothing here parses a file, and only what is asked for is worked out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from prefixlint.readers.python.code.definitions import Symbol
from prefixlint.readers.python.code.facts import FileFacts, FunctionFacts, Variable
from prefixlint.readers.python.code.imports import Imports
from prefixlint.readers.python.code.references import UNKNOWN, last_part

_NO_FACTS = FileFacts({}, {}, {}, ())
_MAX_NESTING = 40
_LONGEST_LIBRARY_PATH = 3  # Past `package.module.function`, it may hold the project's objects.


class Kind(Enum):
    UNKNOWN = "unknown"
    MODULE = "module"
    CLASS = "class"
    INSTANCE = "instance"  # Of a class or of any subclass.
    SUPER = "super"
    FUNCTION = "function"
    LIBRARY = "library"  # The symbol's name is its dotted path.
    LIBRARY_OBJECT = "library object"


class Target(NamedTuple):
    kind: Kind = Kind.UNKNOWN
    symbol: Symbol = Symbol("", "")
    through: tuple[Symbol, ...] = ()  # The functions and variables on the way to it.


class Index:
    def __init__(self, imports: Imports, facts: Mapping[str, FileFacts]) -> None:
        self.imports = imports
        self.facts = facts
        self.tests = frozenset(file for file in facts if imports.is_test(file))
        self._targets: dict[tuple[Symbol, str], Target] = {}
        self._resolving: set[Symbol] = set()
        self._circles = 0
        self._offers: dict[str, tuple[str, ...]] = {}
        self._lineages: dict[Symbol, tuple[Symbol, ...]] = {}
        self._descendants: dict[Symbol, tuple[Symbol, ...]] = {}

    def function(self, symbol: Symbol) -> FunctionFacts | None:
        return self.facts.get(symbol.file, _NO_FACTS).functions.get(symbol.name)

    def variable(self, symbol: Symbol) -> Variable | None:
        return self.facts.get(symbol.file, _NO_FACTS).variables.get(symbol.name)

    def functions(self) -> Iterator[tuple[Symbol, FunctionFacts]]:
        for file, facts in self.facts.items():
            yield from ((Symbol(file, name), each) for name, each in facts.functions.items())

    def resolve(self, scope: Symbol, reference: str) -> Target:
        """`scope` is the class that the reference is written in, or else has an empty name."""
        if (known := self._targets.get((scope, reference))) is not None:
            return known
        circles = self._circles
        found = self._resolved(scope, reference)
        if circles == self._circles:  # What met a circle depends on who asked first.
            self._targets[scope, reference] = found
        return found

    def _resolved(self, scope: Symbol, reference: str) -> Target:
        if reference.endswith("[]"):
            return Target(through=self.resolve(scope, reference[:-2]).through)
        if reference.endswith("()"):
            called = self.resolve(scope, reference[:-2])
            return self._result(called)._replace(through=called.through)
        owner, dot, name = reference.rpartition(".")
        if dot:
            outer = self.resolve(scope, owner)
            inner = self._member(outer, name)
            return inner._replace(through=outer.through + inner.through) if outer.through else inner
        if name.startswith("@"):
            return self._module(scope.file, name[1:])
        if scope.name and name in ("self", "cls", "super"):
            kinds = {"self": Kind.INSTANCE, "cls": Kind.CLASS, "super": Kind.SUPER}
            return Target(kinds[name], scope)
        if name == UNKNOWN:
            return Target()
        return self._global(scope.file, name) or Target(
            Kind.LIBRARY, Symbol("", f"builtins.{name}")
        )

    def _module(self, importer: str, spelled: str) -> Target:
        name = spelled.lstrip("^").replace("/", ".")
        path = self.imports.resolve(name, spelled.count("^"), Path(importer))
        if path is None:
            return Target(Kind.LIBRARY, Symbol("", name))
        return Target(Kind.MODULE, Symbol(path.as_posix(), ""))

    def _result(self, called: Target) -> Target:
        if called.kind is Kind.FUNCTION and (function := self.function(called.symbol)):
            if function.returns == "Self()":
                return Target(Kind.INSTANCE, called.symbol.owner)
            return self._typed(called.symbol, (function.returns,))
        kinds = {Kind.CLASS: Kind.INSTANCE, Kind.SUPER: Kind.SUPER}
        if called.kind is Kind.LIBRARY and last_part(called.symbol.name)[:1].isupper():
            return Target(Kind.LIBRARY_OBJECT, called.symbol)
        return Target(kinds[called.kind], called.symbol) if called.kind in kinds else Target()

    def _global(self, file: str, name: str) -> Target | None:
        home = self.home_of(file, name)
        return self._defined(Symbol(home, name)) if home else None

    def home_of(self, file: str, name: str) -> str | None:
        """The module that binds a global: this one, or one that a star import leads to."""
        offered = ((each, self.facts.get(each, _NO_FACTS)) for each in self._offering(file))
        tables = ((each, (f.classes, f.functions, f.variables)) for each, f in offered)
        return next((each for each, known in tables if any(name in names for names in known)), None)

    def _offering(self, file: str) -> tuple[str, ...]:
        """A module, and those whose names it gets through star imports, each once."""
        if file not in self._offers:
            found: dict[str, None] = {}
            waiting = [file]
            while waiting:
                if (each := waiting.pop()) not in found:
                    found[each] = None
                    stars = self.facts.get(each, _NO_FACTS).stars
                    homes = (self._module(each, star[1:]) for star in reversed(stars))
                    waiting += (home.symbol.file for home in homes if home.kind is Kind.MODULE)
            self._offers[file] = tuple(found)
        return self._offers[file]

    def _defined(self, symbol: Symbol) -> Target | None:
        facts = self.facts.get(symbol.file, _NO_FACTS)
        if symbol.name in facts.classes:
            return Target(Kind.CLASS, symbol)
        if function := facts.functions.get(symbol.name):
            if function.is_property:
                return self._typed(symbol, (function.returns,))._replace(through=(symbol,))
            return Target(Kind.FUNCTION, symbol, (symbol,))
        if variable := facts.variables.get(symbol.name):
            found = self._typed(symbol, variable.types)
            is_import = all(each.startswith("@") for each in variable.types) and variable.types
            return found if is_import else found._replace(through=(symbol, *found.through))
        return None

    def _typed(self, symbol: Symbol, types: tuple[str, ...]) -> Target:
        if symbol in self._resolving or len(self._resolving) > _MAX_NESTING:
            self._circles += 1
            return Target()
        self._resolving.add(symbol)
        found = [self.resolve(symbol.owner, each) for each in types]
        self._resolving.discard(symbol)
        return found[0] if len({each[:2] for each in found}) == 1 else Target()

    def _member(self, owner: Target, name: str) -> Target:
        symbol = owner.symbol
        if owner.kind is Kind.MODULE:
            inner = self.imports.beneath(Path(symbol.file), name)
            found = self._global(symbol.file, name)
            if inner and (found is None or found.kind is Kind.UNKNOWN):
                return Target(Kind.MODULE, Symbol(inner.as_posix(), ""))
            return found or Target()
        if owner.kind is Kind.LIBRARY and symbol.name.count(".") < _LONGEST_LIBRARY_PATH:
            return Target(Kind.LIBRARY, Symbol("", f"{symbol.name}.{name}"))
        if owner.kind in (Kind.CLASS, Kind.INSTANCE, Kind.SUPER):
            member = self.member(symbol, name, inherited=owner.kind is Kind.SUPER)
            return (member and self._defined(member)) or Target()
        return Target()

    def binds(self, cls: Symbol, name: str) -> bool:
        facts, key = self.facts.get(cls.file, _NO_FACTS), f"{cls.name}.{name}"
        return key in facts.functions or key in facts.variables

    def member(self, cls: Symbol, name: str, inherited: bool = False) -> Symbol | None:
        line = self.lineage(cls)[inherited:]
        return next((each.member(name) for each in line if self.binds(each, name)), None)

    def lineage(self, cls: Symbol) -> tuple[Symbol, ...]:
        if cls not in self._lineages:
            line = [cls]
            for each in line:
                line += (base for base in self._bases.get(each, ()) if base not in line)
            self._lineages[cls] = tuple(line)
        return self._lineages[cls]

    @cached_property
    def _bases(self) -> dict[Symbol, list[Symbol]]:
        found = vars(self)["_bases"] = {}  # A base may be written as a member of another class.
        for file, facts in self.facts.items():
            for name, bases in facts.classes.items():
                targets = (self.resolve(Symbol(file, ""), base) for base in bases)
                found[Symbol(file, name)] = [t.symbol for t in targets if t.kind is Kind.CLASS]
        self._lineages.clear()
        return found

    @cached_property
    def _heirs(self) -> dict[Symbol, list[Symbol]]:
        found: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
        for cls, bases in self._bases.items():
            for base in bases if cls.file not in self.tests else ():  # A test's fakes send nothing.
                found[base].append(cls)
        return found

    def descendants(self, cls: Symbol) -> tuple[Symbol, ...]:
        """The subclasses and, for a Protocol, the classes that have its methods."""
        if cls not in self._descendants:
            found = [cls, *self._conforming(cls)]
            for each in found:
                found += (heir for heir in self._heirs.get(each, ()) if heir not in found)
            self._descendants[cls] = tuple(found[1:])
        return self._descendants[cls]

    def _conforming(self, cls: Symbol) -> Iterator[Symbol]:
        facts = self.facts.get(cls.file, _NO_FACTS)
        if "Protocol" not in map(last_part, facts.classes.get(cls.name, ())):
            return
        members = (Symbol(cls.file, name) for name in facts.functions)
        wanted = [member.last_name for member in members if member.owner == cls]
        for method in self.members_named.get(wanted[0], ()) if wanted else ():
            if method.owner != cls and all(self.member(method.owner, name) for name in wanted):
                yield method.owner

    @cached_property
    def members_named(self) -> dict[str, list[Symbol]]:
        """The methods and attributes of all classes outside the tests."""
        found: defaultdict[str, list[Symbol]] = defaultdict(list)
        for file, facts in self.facts.items():
            for key in () if file in self.tests else (*facts.functions, *facts.variables):
                if "." in key:
                    found[last_part(key)].append(Symbol(file, key))
        return dict(found)


def overriders(index: Index, cls: Symbol, name: str) -> tuple[Symbol, ...]:
    """The subclasses that give a member another meaning."""
    own = index.member(cls, name)
    found: dict[Symbol, Symbol] = {}
    for heir in index.descendants(cls):
        if (member := index.member(heir, name)) and member != own:
            found.setdefault(member, heir)
    return tuple(found.values())


def writers(index: Index, owner: Symbol, name: str) -> tuple[tuple[Symbol, bool], ...]:
    """The functions that assign to an attribute or a global, or (if True) change it in place."""
    stored = f"self.{name}" if owner.name else name
    found = []
    for home in index.lineage(owner) if owner.name else (owner,):
        if owner.name and not index.binds(home, name):
            continue
        for key, function in index.facts.get(home.file, _NO_FACTS).functions.items():
            assigns, symbol = stored in function.stores, Symbol(home.file, key)
            if (assigns or f"{stored}[]" in function.stores) and (
                not owner.name or symbol.owner == home
            ):
                found.append((symbol, not assigns))
    return tuple(reversed(found))
