"""Tells how an application is used: as a command or a service, and which code it has left behind.

It goes by names alone, so a mention in a string or a setting counts as a use too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from prefixlint.model.patterns import regex
from prefixlint.model.source import Place, UnreadableError
from prefixlint.readers.python.code.definitions import (
    MODULE_BODY,
    PROPERTIES,
    Class,
    Function,
    last_name,
)
from prefixlint.readers.python.code.mentions import Use, uses_of
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.program import Program

_NAMING_FILES = (".py", ".toml", ".yaml", ".yml")
_SAMPLE_FOLDERS = ("examples", "samples", "templates")
_A_SCRIPT = 500  # Lines. So little is traced as a whole.
_MAX_CALLERS = 4
_MAX_MENTIONS = 12  # A name with more is in use.
_INERT_DECORATORS = PROPERTIES | {"staticmethod", "classmethod", "override", "dataclass"}
_INERT_BASES = ("ABC", "Generic", "Protocol", "object")
_STARTS = regex(r"(?m)^(?:if __name__ ?==|(?:async )?def main\(|(?:import|from) (?:click|typer)\b)")
_FINDS_CLASSES = regex(r"__subclasses__|__init_subclass__|getmembers\(|issubclass\(|metaclass=")
_FINDS_METHODS = regex(r"getattr\((?:self|cls)[\w.]*, *(?![\"' ])|\bdir\(self|\bFire\(")
_FINDS_FUNCTIONS = regex(
    r"globals\(\)(?:\[|\.get\()(?![\"'])|globals\(\)\.[iv]|modules\[__name__|\bFire\("
)
_SERVES = regex(
    r"(?m)^\s*(?:import|from) (?:fastapi|flask|django|starlette|sanic|quart|litestar|tornado"
    r"|celery|streamlit|gradio|chainlit|discord|telegram|aiogram|slack_\w+)\b"
)

Definition = Function | Class


class Usage:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._unused: dict[Definition, bool] = {}
        self._applications: dict[Path, bool] = {}

    def unused_around(self, place: Place) -> str | None:
        """The name of the function or class that holds a place, if nothing uses it."""
        span = place.span()
        return self._unused_at(span.source.path, span.first.line)

    def is_an_application(self, place: Place) -> bool:
        return self._is_in_application(place.source.path) or self._starts_beside_packages

    def is_a_test_of_an_application(self, place: Place) -> bool:
        path = place.source.path
        return self._program.imports.is_test(path.as_posix()) and self._is_in_application(path)

    def is_a_sample(self, place: Place) -> bool:
        """Python that ships with an application, in a folder that nothing else imports from."""
        path = place.source.path
        folder = next((each for each in path.parents if each.name in _SAMPLE_FOLDERS), None)
        if folder is None or path.suffix != ".py":
            return False
        imports = re.compile(rf"(?m)^\s*(?:from|import) .*\b{folder.name}\b")
        others = [each for each in self._texts if not each.is_relative_to(folder)]
        is_imported = any(imports.search(self._texts[each]) for each in others)
        return not is_imported and any(map(self._is_in_application, others))

    def is_a_command(self, place: Place) -> bool:
        """Whether it is in an application that one person runs, and that serves nobody else."""
        return self.is_an_application(place) and not self._serves

    def repeats(self, place: Place) -> bool:
        """Whether its function or a near caller is called in a loop, or is handed out to be."""
        span = place.span()
        level = [self._function_at(span.source.path, span.first.line)]
        for _ in range(_MAX_CALLERS):
            named = (self._mentions(each) for each in dict.fromkeys(level) if each)
            sites = [site for each in named for site in islice(each, _MAX_MENTIONS)]
            if any(use.repeats for _, use in sites):
                return True
            level = [self._function_at(path, use.line) for path, use in sites]
        return False

    @cached_property
    def _starts_beside_packages(self) -> bool:
        """More than a script, with its start in a module that is in no package."""
        modules = [path for path in self._texts if path.suffix == ".py"]
        loose = (path for path in modules if not self._package_of(path))
        own = (path for path in loose if set(path.parts).isdisjoint(_SAMPLE_FOLDERS))
        lines = sum(self._texts[path].count("\n") for path in modules)
        return lines > _A_SCRIPT and any(_STARTS.search(self._texts[each]) for each in own)

    @cached_property
    def _serves(self) -> bool:
        return any(map(_SERVES.search, self._texts.values()))

    @cached_property
    def _texts(self) -> dict[Path, str]:
        """A test's use keeps nothing alive."""
        program, texts = self._program, {}
        for path in program.files.listing:
            if path.suffix in _NAMING_FILES and not program.imports.is_test(path.as_posix()):
                with suppress(UnreadableError):
                    texts[path] = program.files.source(path).text
        return texts

    @cached_property
    def _finds_classes(self) -> bool:
        return any(map(_FINDS_CLASSES.search, self._texts.values()))

    def _function_at(self, path: Path, line: int) -> Function | None:
        module = self._program.module(path) if path.suffix == ".py" else None
        if not isinstance(module, Module):
            return None
        function = module.functions[module.symbol_at(line).name]
        return None if function.name == MODULE_BODY else function

    def _is_unused(self, definition: Definition) -> bool:
        if definition not in self._unused:
            self._unused[definition] = False  # Functions may name each other.
            self._unused[definition] = self._is_only_used_by_name(definition) and all(
                count < _MAX_MENTIONS and self._unused_at(path, use.line)
                for count, (path, use) in enumerate(self._mentions(definition))
            )
        return self._unused[definition]

    def _unused_at(self, path: Path, line: int) -> str | None:
        function = self._function_at(path, line)
        around = (function.owner, function) if function else ()
        return next((each.name for each in around if each and self._is_unused(each)), None)

    def _mentions(self, definition: Definition) -> Iterator[tuple[Path, Use]]:
        """Outside the definition itself. A package's own `__init__` offers what it imports."""
        name, home = definition.name, definition.module.path
        word = re.compile(rf"{name}\b(?<!\w{name})")
        inside = range(definition.node.lineno, (definition.node.end_lineno or 0) + 1)
        for path in (path for path, text in self._texts.items() if word.search(text)):
            module = self._program.module(path) if path.suffix == ".py" else None
            is_front = path.stem == "__init__" and path.parent == self._package_of(path)
            if isinstance(module, Module) and not is_front:
                uses = uses_of(module.tree, name)
                yield from ((path, use) for use in uses if path != home or use.line not in inside)
            else:
                yield path, Use(0, repeats=False)

    def _is_only_used_by_name(self, definition: Definition) -> bool:
        """Not by a library, a registry or a lookup, and not by whoever imports a library."""
        module = definition.module
        decorators = set(map(last_name, getattr(definition.node, "decorator_list", ())))
        is_shipped = module.path in self._texts and self._is_in_application(module.path)
        if not decorators <= _INERT_DECORATORS or not is_shipped:
            return False
        if isinstance(definition, Class):
            may_be_found = bool(definition.node.bases) and self._finds_classes
            return not may_be_found and self._has_own_bases(definition)
        is_called_unseen = definition.name == "main" or definition.name.endswith("__")
        owner = definition.owner
        lookup = _FINDS_METHODS if owner else _FINDS_FUNCTIONS
        if is_called_unseen or lookup.search(module.source.text):
            return False
        if owner is None:
            return True
        is_offered = not definition.name.startswith("_") and self._is_exported(owner)
        return self._has_own_bases(owner) and not is_offered

    def _has_own_bases(self, cls: Class) -> bool:
        bases = (name for name in map(last_name, cls.node.bases) if name not in _INERT_BASES)
        return all(any(f"class {name}" in text for text in self._texts.values()) for name in bases)

    def _is_exported(self, cls: Class) -> bool:
        package = self._package_of(cls.module.path)
        return package is not None and cls.name in self._texts[package / "__init__.py"]

    def _package_of(self, path: Path) -> Path | None:
        """The outermost one."""
        above = [each for each in path.parents if each / "__init__.py" in self._texts]
        return above[-1] if above else None

    def _is_in_application(self, path: Path) -> bool:
        """A package that starts itself. Anything in a script or a library may be called."""
        package = self._package_of(path)
        if package and package not in self._applications:
            own = (each for each in self._texts if each.is_relative_to(package))
            self._applications[package] = any(
                each.stem == "__main__" or _STARTS.search(self._texts[each]) for each in own
            )
        return package is not None and self._applications[package]
