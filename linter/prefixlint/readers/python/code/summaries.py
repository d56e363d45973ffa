"""Says of each function, from the facts alone, what it returns and what it changes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from prefixlint.readers.python.code.call_graph import CallGraph
from prefixlint.readers.python.code.definitions import MODULE_BODY, Symbol
from prefixlint.readers.python.code.facts import NAMED_ONLY, FileFacts, Flow, Holds
from prefixlint.readers.python.code.imports import Imports
from prefixlint.readers.python.code.index import Kind, overriders
from prefixlint.readers.python.code.references import last_part
from prefixlint.readers.python.code.senders import Sender
from prefixlint.readers.python.code.slicing import Effects, MethodUse
from prefixlint.readers.python.frameworks import adapters

# Through so many functions and variables. Further out, nearly everything touches a clock.
_HORIZON = 4
_CHANGING = 16  # Beside the flags of `Holds`.
_SOURCES = (
    *("datetime.", "time.", "uuid.", "random.", "secrets.", "arrow.", "pendulum.", "ulid."),
    *("django.utils.timezone", "shortuuid.", "nanoid.", "tempfile.", "psutil.", "glob."),
    *("os.listdir", "os.scandir", "os.walk", "os.urandom", "concurrent.futures.as_completed"),
    *("builtins.set", "builtins.frozenset", "builtins.input", "subprocess."),
    "importlib.import_module",
)
_LISTINGS = ("glob", "rglob", "iterdir")
_READERS = ("read_text", "open", "get_template", "render")
_MAX_IMPLEMENTATIONS = 8


class Summary(NamedTuple):
    changing: bool = False  # It may return a clock, a random value, input or an unordered list.
    material: bool = False  # It may return text, turns, tools, a model or a client.
    reply: bool = False  # It returns what a model answers.
    passes: tuple[str, ...] = ()  # The parameters that reach its result, or that it changes.
    may_send: bool = False
    makes_object: bool = False  # Its annotation names one of the project's classes.
    lists: bool = False  # Its annotation says that it returns a list.


class Summaries(CallGraph):
    def __init__(self, imports: Imports, facts: Mapping[str, FileFacts]) -> None:
        super().__init__(imports, facts)
        self.senders: dict[Symbol, Sender] = {}  # These two are filled as entries are followed.
        self.onward: defaultdict[Symbol, set[str]] = defaultdict(set)
        self.settings: dict[str, list[re.Match[str]]] = {}  # Of models, by file.
        self._held: dict[tuple[Symbol, int], int] = {}
        self._uses: dict[tuple[Symbol, str], MethodUse | None] = {}

    def sender(self, symbol: Symbol) -> Sender | None:
        return self.senders.get(symbol)

    def sending_calls(self, symbol: Symbol) -> tuple[str, ...]:
        """The names by which a function calls those that send what they are given."""
        return tuple(sorted(self.onward.get(symbol, ())))

    def mentions(self, pattern: str) -> bool:
        """For what any module may do, such as setting a library's global switch."""
        return any(self.mentioning(pattern))

    def mentioning(self, pattern: str) -> Iterator[Path]:
        readable = (Path(file) for file, facts in self.facts.items() if not facts.broken)
        data = self.imports.files.data
        return (path for path in readable if re.search(pattern.encode(), data(path)))

    def summary(self, symbol: Symbol) -> Summary:
        function = self.function(symbol)
        held = self._holds(symbol, _HORIZON)
        changing, material = (
            held & (_CHANGING | Holds.SET),
            held & (Holds.TEXT | Holds.REQUEST_PART),
        )
        if function is None:
            return Summary(bool(changing), bool(material))
        makes_object = self.resolve(symbol.owner, function.returns).kind is Kind.INSTANCE
        return Summary(
            bool(changing) and not makes_object,  # Its fields are traced when they are read.
            bool(material),
            bool(function.output.holds & Holds.REPLY),
            function.output.parameters,
            function.may_send,
            makes_object,
            last_part(function.returns) in ("list()", "List()", "Sequence()"),
        )

    def _holds(self, symbol: Symbol, reach: int) -> int:
        if (symbol, reach) not in self._held:
            function, variable = self.function(symbol), self.variable(symbol)
            flow = function.output if function else variable.flow if variable else Flow()
            held = flow.holds
            for reference in flow.references:
                held |= self._referred(symbol.owner, reference, reach)
            self._held[symbol, reach] = held
        return self._held[symbol, reach]

    def _referred(self, scope: Symbol, reference: str, reach: int) -> int:
        target, name = self.resolve(scope, reference), last_part(reference)
        if reference.endswith(adapters.declared().sources):
            return _CHANGING
        if name in _LISTINGS or name in _READERS:
            return _CHANGING if name in _LISTINGS else Holds.TEXT.value
        if target.kind is Kind.LIBRARY:
            path = target.symbol.name
            is_framework = adapters.of_package(path.partition(".")[0]) is not None
            return _CHANGING * path.startswith(_SOURCES) | Holds.REQUEST_PART.value * is_framework
        further = list(target.through)
        if target.kind is not Kind.FUNCTION or self._is_stub(target.symbol):
            named = self.members_named.get(name, ()) if "." in reference else ()
            further += named if len(named) <= _MAX_IMPLEMENTATIONS else ()
        held = 0
        for each in further if reach else ():
            held |= self._holds(each, reach - 1)
        return held

    def _is_stub(self, symbol: Symbol) -> bool:
        function = self.function(symbol)
        return function is not None and function.is_stub

    def effects(self, symbol: Symbol) -> Effects:
        function = self.function(symbol)
        if function is None:
            return Effects()
        calls = [call for call in function.calls if call[2] != NAMED_ONLY]
        harmful = {
            call[0]
            for call in calls
            if not (targets := self.targets(symbol, call)) or any(map(self._changes, targets))
        }
        uses = ((each[5:], self._use(symbol.owner, each[5:])) for each in function.own_reads)
        return Effects(
            tuple(sorted({call[0] for call in calls} - harmful)),
            tuple((name, use) for name, use in uses if use),
        )

    def _changes(self, symbol: Symbol) -> bool:
        function = self.function(symbol)
        if function is None or function.changes_arguments:
            return True
        use = self._use(symbol.owner, symbol.last_name)
        return bool(use and use.changes)

    def _use(self, cls: Symbol, name: str) -> MethodUse | None:
        """Through the other methods of the class, its bases and its subclasses."""
        if (cls, name) not in self._uses:
            reads, changes, names = set[str](), set[str](), [name]
            for each in names:
                homes = (cls, *overriders(self, cls, each)) if cls.name else ()
                members = filter(None, (self.member(home, each) for home in homes))
                methods = list(filter(None, map(self.function, members)))
                reads.update([] if methods else [f"self.{each}"])
                for method in methods:
                    changes.update(s.rstrip("[]") for s in method.stores if s.count(".") == 1)
                    names += (read[5:] for read in method.own_reads if read[5:] not in names)
            own = sorted(each for each in changes if each.startswith("self."))
            use = MethodUse(tuple(sorted(reads)), tuple(own))
            self._uses[cls, name] = None if f"self.{name}" in reads else use
        return self._uses[cls, name]

    def is_called_beside_a_send(self, symbol: Symbol) -> bool:
        """With unpacked arguments, as a tool is."""
        callers = (
            self.function(caller) for caller, call in self.sites_of(symbol) if "**" in call[3]
        )
        return any(each and each.sends for each in callers)

    def leads_to_send(self, symbol: Symbol) -> bool:
        """Whether a send is in sight of a function or its nearer callers, or no caller is."""
        if self._feeds_a_program(symbol.file):
            return False
        level = [symbol]
        for _ in range(_HORIZON):
            functions = [self.function(each) for each in level]
            callers = [[caller for caller, _ in self.sites_of(each)] for each in level]
            keeps = (f for f in functions if f and any(s.startswith("self.") for s in f.stores))
            if any(f and f.may_send for f in functions[symbol in level :]) or any(keeps):
                return True
            if level == [symbol] and not callers[0]:
                return not self._is_left_behind(symbol)
            level = list(dict.fromkeys(each for found in callers for each in found))
        return bool(level)

    def _feeds_a_program(self, file: str) -> bool:
        """An agent that is run as a command lays its own requests out."""
        functions = self.facts[file].functions.values()
        return not any(each.sends for each in functions) and any(
            "subprocess" in reference and ("input" in keywords or "stdin" in keywords)
            for each in functions
            for _, reference, _, keywords in each.calls
        )

    def _is_left_behind(self, symbol: Symbol) -> bool:
        """Others import its neighbours by name, and nobody imports it or its whole module."""
        stem = Path(symbol.file).stem

        def is_imported(name: str) -> bool:
            return any(each.endswith(f"{stem}.{name}") for _, each in self._aliases.get(name, ()))

        facts = self.facts[symbol.file]
        whole = stem in self._aliases or f"@{stem}" in self._aliases
        if symbol.owner.name or symbol.name == MODULE_BODY or whole or is_imported(symbol.name):
            return False
        return any(map(is_imported, (*facts.functions, *facts.variables)))
