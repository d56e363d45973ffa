"""Prompty files: front matter, and a template that role lines cut into messages.

Checked against prompty 2.1. The calls and the front matter of 0.1 are read too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from prefixlint.model.patterns import regex
from prefixlint.model.request import Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Choice,
    Fields,
    Items,
    Lifetime,
    Literal,
    Part,
    Text,
    Unknown,
    Value,
    text_of,
)
from prefixlint.providers.anthropic import MESSAGES
from prefixlint.providers.openai import AZURE, CHAT
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import altered, born, derived
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.library import lists, mappings, paths, templates, texts
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_FRONT_MATTER = regex(r"\A\s*(?:---|\+\+\+)(.*?)^(?:---|\+\+\+)\s*", re.DOTALL | re.MULTILINE)
_ROLE = r"^[ \t]*#?[ \t]*({})(?:\[[^\n]*\])?[ \t]*:[ \t\r]*$"
_ROLES = "system|developer|user|assistant|function"
_TURNS = "\x1e"  # Around the name of an input that stands for whole turns.
_CUT = regex(f"{_ROLE.format(_ROLES)}|{_TURNS}(\\w+){_TURNS}", re.IGNORECASE | re.MULTILINE)
_ANY_ROLE = regex(_ROLE.format(_ROLES + r"|\{\{[^\n]*\}\}"), re.IGNORECASE | re.MULTILINE)
_LOOP_OR_INPUT = regex(
    r"\{%-?\s*for \w+ in (\w+)\s*-?%\}((?:(?!\{%-?\s*for ).)*?)\{%-?\s*endfor\s*-?%\}"
    r"|\{\{\s*(\w+)\s*\}\}",
    re.DOTALL,
)
_DEFAULT = regex(r"\$\{env:\w+:(.+)\}")
_MAX_BRANCHES = 3


def _entry(data: Any, *path: str) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _front_matter(written: str) -> Any:
    import yaml  # Slow to import.

    try:
        return yaml.safe_load(written)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def _model_name(model: Any) -> str | None:
    keys = ("azure_deployment", "name", "model")
    named = (model, _entry(model, "id"), *(_entry(model, "configuration", key) for key in keys))
    name = next((each for each in named if isinstance(each, str)), "")
    default = _DEFAULT.fullmatch(name)
    return default[1] if default else None if "${" in name else name or None


def _threads(inputs: Any) -> set[str]:
    if isinstance(inputs, list):
        inputs = {str(_entry(each, "name")): each for each in inputs}
    declared = inputs.items() if isinstance(inputs, dict) else ()
    return {name for name, each in declared if _entry(each, "kind") == "thread"}


def _loaded(m: Machine, file: Text, place: Place) -> Handle:
    flat = texts.Flat(file)
    found = _FRONT_MATTER.match(flat.string)
    front = _front_matter(found[1]) if found else None
    template = Text(tuple(flat.cut(found.end() if found else 0, len(flat.string))), file.place)
    model, threads = _entry(front, "model"), _threads(_entry(front, "inputs"))
    provider = str(_entry(model, "provider") or _entry(model, "configuration", "type"))
    route = AZURE if provider.startswith(("azure", "foundry")) else Route.VENDOR
    name = _model_name(model)

    def prepare(m: Machine, inputs: Value, place: Place) -> Value:
        values = mappings.as_fields(m, inputs)
        marked = _with_turns_marked(m, template, values, threads)
        rendered = templates.render(m, marked, call_with(place, values), Fields({}, {}, place))
        return m.each(_branches(rendered), partial(_messages, m, values, threads, place))

    def run(m: Machine, turns: Value, place: Place) -> Value:
        fields = {"model": text_of(name, file.place) if name else None, "messages": turns}
        body = shared.body_from(Fields({}, {}, place), place, fields)
        api = MESSAGES if provider == "anthropic" else CHAT
        m.recorder.capture(Stage.CALL, api, body, place, route, whole=False)
        return born(m, place, Cause.REPLY)

    def act(m: Machine, _: Handle, method: str, call: Call) -> Value | None:
        inputs = mappings.merged(m, [*call.args[:1], call.keywords], call.place)
        if method in ("create_messages", "render"):
            return prepare(m, inputs, call.place)
        if method == "__call__":
            return run(m, prepare(m, inputs, call.place), call.place)
        return run(m, call.args[0], call.place) if method == "run" and call.args else None

    return Handle("prompty", {}, place, act)


def _with_turns_marked(m: Machine, template: Text, values: Fields, threads: set[str]) -> Text:
    """Each thread, and each loop that writes a list out of sight as turns, becomes a mark."""
    flat, done = texts.Flat(template), 0
    parts: list[Part] = []
    for found in _LOOP_OR_INPUT.finditer(flat.string):
        name = found[1] or found[3]
        given = m.view(values.get(name) or NONE)
        is_spelled = isinstance(given, Items) and not any(map(histories.is_history, given.items))
        if name in threads or (found[1] and _ANY_ROLE.search(found[2]) and not is_spelled):
            mark = Literal(f"{_TURNS}{name}{_TURNS}", flat.place(*found.span()))
            parts += [*flat.cut(done, found.start()), mark]
            done = found.end()
    return Text((*parts, *flat.cut(done, len(flat.string))), template.place)


def _branches(value: Value, depth: int = _MAX_BRANCHES) -> Value:
    """A branch of the template that holds a role line gives another list of messages."""
    if isinstance(value, Choice):
        one, other = _branches(value.then, depth), _branches(value.otherwise, depth)
        return Choice(value.condition, one, other, value.place)
    for index, part in enumerate(value.parts if isinstance(value, Text) and depth else ()):
        if isinstance(value, Text) and isinstance(part, Choice) and _has_cut(part):
            before, after = value.parts[:index], value.parts[index + 1 :]
            then, otherwise = (
                Text(
                    (*before, *(side.parts if isinstance(side, Text) else ()), *after), value.place
                )
                for side in (part.then, part.otherwise)
            )
            return _branches(Choice(part.condition, then, otherwise, value.place), depth - 1)
    return value


def _has_cut(choice: Choice) -> bool:
    return any(_CUT.search(literal.text) for literal in Contents(choice).literals)


def _messages(m: Machine, values: Fields, threads: set[str], place: Place, text: Value) -> Value:
    if not isinstance(text, Text):
        return derived(m, [text], place)
    flat, role, done = texts.Flat(text), "system", 0
    turns: list[Value] = []
    for cut in _CUT.finditer(flat.string):
        turns += _message(m, flat, role, done, cut.start())
        if cut[2]:
            turns += _earlier_turns(m, values, cut[2], cut[2] in threads, place)
        role, done = (cut[1] or role).lower(), cut.end()
    return m.new_list([*turns, *_message(m, flat, role, done, len(flat.string))], place)


def _message(m: Machine, flat: texts.Flat, role: str, start: int, end: int) -> Iterator[Value]:
    written = flat.string[start:end]
    if written.strip():
        start, end = end - len(written.lstrip("\r\n")), start + len(written.rstrip("\r\n"))
        place = flat.place(start, end)
        yield m.own(messages.message(role, Text(tuple(flat.cut(start, end)), place), place))


def _earlier_turns(
    m: Machine, values: Fields, name: str, is_thread: bool, place: Place
) -> tuple[Value, ...]:
    given = values.get(name) or (
        mappings.get_named(m, values, name, place) if values.rest else None
    )
    if is_thread and isinstance(given, Unknown) and not histories.is_history(given):
        given = altered(given, lifetime=Lifetime.CALL, cause=Cause.HISTORY)
    return lists.members(m, given, place) if given else ()


def _load(m: Machine, call: Call) -> Value:
    def load(given: Value) -> Value:
        if isinstance(given, Handle):
            return given
        read = paths.read(m, given, call.place)
        return m.each(read, lambda f: _loaded(m, f, call.place) if isinstance(f, Text) else f)

    keywords = ("path", "prompt", "agent", "prompty_file", "source", "file_path")
    return m.each(call.argument(0, *keywords) or NONE, load)


def _use(method: str, position: int, m: Machine, call: Call) -> Value:
    given = call.argument(position, "inputs", "messages", "content") or NONE

    def use(prompt: Value) -> Value:
        result = isinstance(prompt, Handle) and prompt.act(
            m, prompt, method, call_with(call.place, given)
        )
        return result or derived(m, call.values, call.place)

    return m.each(_load(m, call), use)


_FUNCTIONS: dict[str, Function] = {
    "load": _load,
    "prepare": partial(_use, "render", 1),
    "run": partial(_use, "run", 1),
    "execute": partial(_use, "__call__", 3),
    **dict.fromkeys(("invoke", "turn"), partial(_use, "__call__", 1)),
}
PACKAGES = ("prompty", "promptflow")
FUNCTIONS: dict[str, Function] = {
    **{f"{name}{ending}": model for name, model in _FUNCTIONS.items() for ending in ("", "_async")},
    **dict.fromkeys(("Prompty.load", "AsyncPrompty.load"), _load),
}
SENDS = tuple(name if "." in name else f"prompty.{name}" for name in FUNCTIONS)
METHODS: dict[str, Function] = {"from_prompty": _load}
CALLS = ("create_messages",)
