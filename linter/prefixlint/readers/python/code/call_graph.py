"""Who calls whom, who builds which class, and who stores into its attributes."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from prefixlint.readers.python.code.definitions import Symbol
from prefixlint.readers.python.code.facts import NAMED_ONLY, CallFact, FunctionFacts
from prefixlint.readers.python.code.index import Index, Kind, overriders
from prefixlint.readers.python.code.references import last_part
from prefixlint.readers.python.code.steps import BUILT_IN
from prefixlint.readers.python.frameworks import adapters

Site = tuple[Symbol, CallFact]
# A database's client has methods of the same names as many an agent.
_DATABASE_METHODS = ("execute", "query")
_DATABASES = ("@sql", "@aiosqlite", "@psycopg", "@asyncpg", "@pymysql", "@duckdb", "@surrealdb")
_OWN_TYPES = (Kind.CLASS, Kind.INSTANCE)


class CallGraph(Index):
    @cached_property
    def _sites(self) -> dict[str, list[Site]]:
        """By the name that each call is written with, and by the name that it stands for."""
        found: defaultdict[str, list[Site]] = defaultdict(list)
        for symbol, function in self.functions():
            for call in function.calls:
                found[call[0]].append((symbol, call))
                if not call[1].endswith(call[0]):
                    found[last_part(call[1])].append((symbol, call))
        return dict(found)

    @cached_property
    def _aliases(self) -> dict[str, list[tuple[str, str]]]:
        """For a name, the variables and imports that are bound to something of that name."""
        found: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for facts in self.facts.values():
            for name, variable in facts.variables.items():
                for each in variable.types:
                    if each[-1] not in ")]?":
                        found[last_part(each)].append((last_part(name), each))
        return dict(found)

    @cached_property
    def _edges(self) -> dict[tuple[Symbol, CallFact], tuple[Symbol, ...]]:
        return {}

    def sites_named(self, name: str) -> Iterator[Site]:
        names = dict.fromkeys([name, *(alias for alias, _ in self._aliases.get(name, ()))])
        yield from dict.fromkeys(site for each in names for site in self._sites.get(each, ()))

    @cached_property
    def send_aliases(self) -> frozenset[str]:
        """The names that a library's way to send is bound to, as in `go = client.x.create`."""
        return frozenset(
            alias
            for name, bound in self._aliases.items()
            for alias, reference in bound
            if adapters.is_send(last_part(reference.rpartition(".")[0]), name)
            or (name in adapters.declared().calls and alias != name)
        )

    def targets(self, caller: Symbol, call: CallFact) -> tuple[Symbol, ...]:
        """The functions and classes that a call may go to."""
        key = caller.owner, call
        if key not in self._edges:
            self._edges[key] = tuple(dict.fromkeys(self._targets_of(*key)))
        return self._edges[key]

    def _targets_of(self, scope: Symbol, call: CallFact) -> Iterator[Symbol]:
        reference = call[1]
        found = self.resolve(scope, reference)
        if found.kind in (Kind.FUNCTION, Kind.CLASS):
            yield found.symbol
        elif found.kind is Kind.INSTANCE and call[2] != NAMED_ONLY:
            yield from filter(None, [self.member(found.symbol, "__call__")])
        receiver, _, name = reference.rpartition(".")
        if not receiver or not name.isidentifier():
            return
        owner = self.resolve(scope, receiver)
        if owner.kind in _OWN_TYPES:
            members = (self.member(heir, name) for heir in overriders(self, owner.symbol, name))
            yield from (each for each in members if each and self.function(each))
        elif owner.kind is Kind.UNKNOWN and name not in BUILT_IN:
            is_sql = name in _DATABASE_METHODS and self._has_database(scope.file)
            yield from () if is_sql else self._by_name(scope, name, call)

    def _has_database(self, file: str) -> bool:
        variables = self.facts[file].variables.values()
        return any(each.startswith(_DATABASES) for found in variables for each in found.types)

    def _by_name(self, scope: Symbol, name: str, call: CallFact) -> Sequence[Symbol]:
        """The project's methods that would take the call, unless unrelated ones would as well."""
        methods = ((each, self.function(each)) for each in self.members_named.get(name, ()))
        fitting = {
            each: facts.parameters for each, facts in methods if facts and _accepts(facts, call)
        }
        # Services in one repository often have the same files. Each uses the copy beside it.
        ranked = sorted(fitting, key=lambda each: len(os.path.commonpath([each.file, scope.file])))
        nearest = sorted({each.name: each for each in ranked}.values())
        beside = [each for each in nearest if each.file == scope.file and each.owner != scope]
        by_keyword = [each for each in nearest if set(call[3]) & set(fitting[each])]
        for candidates in (nearest, by_keyword, beside):
            roots = {self.lineage(each.owner)[-1] for each in candidates}
            if len(roots) == 1 or len({fitting[each][:1] for each in candidates}) == 1:
                return candidates
        return by_keyword if len(call[3]) > 1 else ()

    def sites_of(self, callee: Symbol) -> list[Site]:
        """Outside the tests, whose arguments are samples."""
        candidates = self.sites_named(callee.last_name)
        if callee.last_name == "__call__":  # An instance is called under any name.
            every = (site for sites in self._sites.values() for site in sites)
            candidates = (site for site in every if "." not in site[1][1].removeprefix("self."))
        return [
            (caller, call)
            for caller, call in candidates
            if (caller.file not in self.tests or caller.file == callee.file)
            and callee in self.targets(caller, call)
        ]

    @cached_property
    def _assignments(self) -> dict[str, list[tuple[Symbol, str]]]:
        found: defaultdict[str, list[tuple[Symbol, str]]] = defaultdict(list)
        for symbol, function in self.functions():
            for stored in function.stores if symbol.file not in self.tests else ():
                owner, _, name = stored.rpartition(".")
                if owner not in ("", "self"):
                    found[name].append((symbol, owner))
        return dict(found)

    def assigners(self, cls: Symbol, name: str) -> tuple[Symbol, ...]:
        """The functions that set an attribute of a class's instances from outside."""
        family = {*self.lineage(cls), *self.descendants(cls)}
        unique = all(each.owner in family for each in self.members_named.get(name, ()))
        found = []
        for function, reference in self._assignments.get(name, ()):
            owner = self.resolve(function.owner, reference)
            if owner.symbol in family or (unique and owner.kind is Kind.UNKNOWN):
                found.append(function)
        return tuple(dict.fromkeys(found))

    def dispatch(self, caller: Symbol, name: str) -> tuple[Symbol, ...]:
        """The methods that a function's calls of that name may go to."""
        facts = self.function(caller)
        calls = (call for call in facts.calls if call[0] == name) if facts else ()
        found = (each for call in calls for each in self.targets(caller, call))
        methods = (each for each in found if each.last_name == name and each.owner.name)
        return tuple(dict.fromkeys(m for m in methods if (f := self.function(m)) and not f.is_stub))

    def suppliers(self, callee: Symbol, name: str, position: int) -> tuple[tuple[Symbol, str], ...]:
        """The callers that give a parameter of a function or a class, and what they call it."""
        if self.function(callee):
            sites = self.sites_of(callee)
        else:
            own = self.member(callee, "__init__")
            heirs = (c for c in self.descendants(callee) if self.member(c, "__init__") == own)
            sites = [site for cls in (callee, *heirs) for site in self.sites_of(cls)]
            sites += [site for site in self._sites.get("cls", ()) if site[0].owner == callee]
            sites += self.sites_of(own) if own and own.owner == callee else ()
        return tuple(
            dict.fromkeys(
                (caller, written)
                for caller, (written, _, count, keywords) in sites
                if 0 <= position < count or name in keywords or "**" in keywords
            )
        )

    def named_beside(self, function: Symbol, registrar: str) -> tuple[Symbol, ...]:
        """The functions that are named wherever this one is named and `registrar` is called."""
        found: list[Symbol] = []
        for user, _ in self.sites_of(function):
            facts = self.function(user)
            if facts and any(call[0] == registrar for call in facts.calls):
                named = (call for call in facts.calls if call[2] == NAMED_ONLY)
                found += (each for call in named for each in self.targets(user, call))
        return tuple(dict.fromkeys(each for each in found if self.function(each)))


def _accepts(function: FunctionFacts, call: CallFact) -> bool:
    _, _, count, keywords = call
    parameters = function.parameters
    if count == NAMED_ONLY:
        return not function.is_property
    known = "**" in parameters or all(each in parameters or "*" in each for each in keywords)
    spread = "*" in keywords or "**" in keywords
    enough = spread or count + len(keywords) >= function.required
    return known and enough and (count <= len(parameters) or "*" in parameters)
