"""Finds templates: through a Jinja environment, or by the name that a loader is given."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import Fields, Text, Unknown, Value, field, string
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import NONE, Call, External, Handle, KeywordPlace
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import filling, mappings, paths, texts

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_LOADER = regex(r"prompt|template|render", re.IGNORECASE)
_NAME_KEYWORDS = ("template", "template_name", "name", "prompt_name", "path", "filename")
_SUFFIXES = (
    *("", ".j2", ".jinja", ".jinja2", ".md", ".txt", ".prompt", ".tmpl", ".tpl"),
    *(".md.j2", ".txt.j2"),
)
_LONGEST_NAME = 120
_NO_TEMPLATE_NAME = r"\s|\.(?:py|json|ya?ml|toml)$"


def render(m: Machine, template: Text, call: Call, options: Fields | None = None) -> Value:
    from prefixlint.readers.python.library.jinja import render_jinja  # jinja2 is slow to import.

    shared = field(options, "globals") or NONE
    values = mappings.merged(m, [shared, *call.args[:1], call.keywords], call.place)
    return render_jinja(m, template, values, options, call.place)


def filled(m: Machine, template: Value, call: Call, fill: Callable[[Text], Value]) -> Value:
    """Fills each text that the template may be. One out of sight depends on what it is given."""

    def one(each: Value) -> Value:
        if isinstance(each, Text):
            return fill(each)
        return derived(m, [each, *surely_used(call)], call.place)

    return m.each(template, one)


def jinja_template(source: Value, call: Call, options: Fields | None) -> Handle:
    options = options or Fields({}, {}, call.place)  # Here the engine is known to be Jinja.

    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        if name not in ("render", "render_async"):
            return None
        return filled(m, source, use, lambda text: render(m, text, use, options))

    return Handle("template", {}, call.place, act)


def of_environment(m: Machine, environment: Unknown, name: str, call: Call) -> Value:
    options = environment.options if isinstance(environment, External) else None
    if name == "from_string":
        return jinja_template(call.args[0], call, options)

    def load(each: Value) -> Value:
        return jinja_template(named(m, each, options) or derived(m, [], call.place), call, options)

    return m.each(texts.spread(call.args[0]), load)


def named(m: Machine, name: Value, options: Fields | None) -> Text | None:
    """A template in the folder of the environment's loader, or else anywhere in the project."""
    loader = field(options, "loader")
    folder = field(loader.options, "folder") if isinstance(loader, External) else None
    beneath = paths.find(m, paths.joined(m, [folder, name], name.place)) if folder else None
    spelled = texts.Flat(name).string if isinstance(name, Text) else texts.GAP
    ending = spelled.rpartition(texts.GAP)[2].partition("/")[2] if texts.GAP in spelled else spelled
    return paths.contents(m, beneath or paths.ending_in(m, ending))


def loaded_by_name(m: Machine, call: Call) -> Value | None:
    """A loader of the application's own that we cannot follow, given the name of a file."""
    given = call.argument(0, *_NAME_KEYWORDS)
    if not given or not _LOADER.search(call.name):
        return None

    def file_of(name: Value) -> Text | None:
        known = string(name)
        if not known or len(known) >= _LONGEST_NAME or re.search(_NO_TEMPLATE_NAME, known):
            return None
        return paths.contents(m, paths.ending_in(m, known, _SUFFIXES))

    def load(name: Value) -> Value:
        text, use = file_of(name), call._replace(args=call.args[1:])
        if text is None:
            return derived(m, call.values, call.place)
        has_keywords = call.keywords.rest or call.keywords.entries.keys() - set(_NAME_KEYWORDS)
        if not use.args and not has_keywords:
            return text
        if re.search(r"\{%|\{\{ *\w[\w.]* *(?:\||\}\})", string(text) or ""):
            return render(m, text, use)
        values = mappings.merged(m, [*use.args[:1], call.keywords], call.place)
        return filling.braces(m, text, (), values, call.place)

    return m.each(given, load) if any(map(file_of, leaves(given))) else None


def surely_used(call: Call) -> list[Value]:
    """A mapping that is unpacked into a template often serves many, and holds more than it uses."""
    keys = call.keywords.keys
    named = (v for k, v in call.keywords.entries.items() if isinstance(keys.get(k), KeywordPlace))
    return [*call.args, *named]
