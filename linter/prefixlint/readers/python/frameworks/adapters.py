"""Gathers what the adapters declare. Any module of this folder with `PACKAGES` is one.

- `PACKAGES`: the top-level names that its library is imported by; `x_*` stands for a family.
- `COMMON_NAMES`: those of them that applications also give to folders of their own.
- `FUNCTIONS`: its models of the library's callables, by the last one or two parts of their names.
- `METHODS`: its models of methods, which are tried on any object out of sight and may decline.
- `CALLS`: the names of the calls that show that a function builds a request.
- `SENDS`: as `resource.method`, the methods that send one, whoever made the client.
- `SOURCES`: as `resource.method`, those whose result is new each time and bears on the cache.
- `ENDPOINTS`: pieces of the URLs that take a request.
- `ARGUMENT`: says what the library gives a function that it calls.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from prefixlint.readers.screening import speaks_of_prompts

if TYPE_CHECKING:
    from prefixlint.readers.python.library.builtins import Function


class Declared(NamedTuple):
    functions: dict[str, dict[str, Function]]  # By package.
    methods: dict[str, list[Function]]
    calls: frozenset[str]
    sends: frozenset[tuple[str, ...]]
    sources: tuple[str, ...]
    endpoints: tuple[str, ...]
    arguments: list[Callable[..., Any]]
    libraries: frozenset[str]  # The packages that no folder of a project is taken for.


@cache
def declared() -> Declared:
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = [vars(import_module(f"{__package__}.{name}")) for name in names]
    found = [module for module in modules if "PACKAGES" in module]
    functions: dict[str, dict[str, Function]] = {}
    methods: dict[str, list[Function]] = {}
    for adapter in found:
        for package in adapter["PACKAGES"]:
            functions.setdefault(package, {}).update(adapter.get("FUNCTIONS", {}))
        for name, method in adapter.get("METHODS", {}).items():
            methods.setdefault(name, []).append(method)

    def listed(key: str) -> list[str]:
        return [each for adapter in found for each in adapter.get(key, ())]

    return Declared(
        functions,
        methods,
        frozenset(listed("CALLS")),
        frozenset(tuple(send.split(".")) for send in listed("SENDS")),
        tuple(listed("SOURCES")),
        tuple(listed("ENDPOINTS")),
        [adapter["ARGUMENT"] for adapter in found if "ARGUMENT" in adapter],
        frozenset(listed("PACKAGES")) - frozenset(listed("COMMON_NAMES")),
    )


def of_package(package: str) -> dict[str, Function] | None:
    functions = declared().functions
    return functions.get(package, functions.get(f"{package.partition('_')[0]}_*"))


def for_path(path: str) -> Function | None:
    package, *names = path.split(".")
    functions = of_package(package)
    if not functions or not names:
        return None
    return functions.get(".".join(names[-2:])) or functions.get(names[-1])


def is_send(resource: str, method: str) -> bool:
    return (resource, method) in declared().sends


def may_hold_requests(data: bytes, wrappers: Iterable[str] = ()) -> bool:
    """For code that does not parse: whether calling it clean would mislead."""
    known = declared()
    names = (
        *known.functions,
        *known.endpoints,
        *(send[0] + "." for send in known.sends),
        *wrappers,
    )
    text = data.replace(b"\0", b"")  # UTF-16 spells ASCII with a NUL beside each letter.
    return speaks_of_prompts(text) or any(name.rstrip("*").encode() in text for name in names)


def is_endpoint(text: str) -> bool:
    return " " not in text and any(map(text.__contains__, declared().endpoints))
