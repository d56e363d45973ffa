"""Parses a Jinja template, and finds the places of its nodes."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from prefixlint.model.source import Place, Verbatim
from prefixlint.model.values import Fields, Literal, Part, Text
from prefixlint.readers.python.library import texts
from prefixlint.readers.python.library.constants import as_data
from prefixlint.readers.syntax.offsets import unreadable_at

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_EXTENSIONS = ("jinja2.ext.do", "jinja2.ext.loopcontrols", "jinja2.ext.i18n")
_SUFFIXES = frozenset({"j2", "jinja", "jinja2"})
_SYNTAX_OPTIONS = (
    *("trim_blocks", "lstrip_blocks", "keep_trailing_newline", "variable_start_string"),
    *("variable_end_string", "block_start_string", "block_end_string"),
)


class Template:
    """A parsed template, which finds its nodes in its text: Jinja gives them only a line."""

    def __init__(self, text: Text, tree: nodes.Template) -> None:
        self.flat = texts.Flat(text)
        self.tree = tree
        self._starts = [0, *(found.end() for found in re.finditer("\n", self.flat.string))]

    def _line_start(self, node: nodes.Node) -> int:
        return self._starts[min(node.lineno or 1, len(self._starts)) - 1]

    def data(self, node: nodes.TemplateData) -> list[Part]:
        start = self.flat.string.find(node.data, self._line_start(node))
        start = start if start >= 0 else self.flat.string.find(node.data)
        if start < 0:
            return [Literal(node.data, self.flat.whole)]
        return self.flat.cut(start, start + len(node.data))

    def place(self, node: nodes.Node) -> Place:
        """The tag on the node's line that mentions the node's first name."""
        name = node if isinstance(node, nodes.Name) else node.find(nodes.Name)
        start = self._line_start(node)
        end = self.flat.string.find("\n", start)
        line = self.flat.string[start : end if end >= 0 else None]
        tags = [
            tag
            for tag in re.finditer(r"\{[{%].*?(?:[%}]\}|$)", line)
            if name and re.search(rf"\b{name.name}\b", tag[0])
        ]
        outputs = [tag for tag in tags if tag[0].startswith("{{")]
        first, last = (outputs or tags)[0].span() if tags else (0, len(line))
        return self.flat.place(start + first, start + max(last, 1))


@lru_cache(maxsize=256)
def _parse(text: str, options: tuple[tuple[str, Any], ...]) -> nodes.Template | TemplateSyntaxError:
    try:
        return Environment(extensions=_EXTENSIONS, **dict(options)).parse(text)
    except TemplateSyntaxError as error:
        return error
    except (RecursionError, AssertionError, TypeError):
        return TemplateSyntaxError("it is nested too deeply, or its delimiters clash", 1)


def parse_template(m: Machine, text: Text, options: Fields | None) -> Template | None:
    """`options` are those of the environment, and None where the engine is only presumed."""
    entries = options.entries if options else {}
    given = {key: as_data(m, entries[key]) for key in _SYNTAX_OPTIONS if key in entries}
    syntax = tuple((key, value) for key, value in given.items() if isinstance(value, str | bool))
    tree = _parse(texts.Flat(text).string, syntax)
    if isinstance(tree, nodes.Template):
        return Template(text, tree)
    # A tag that we do not know may come from an extension, and is then no fault of the file.
    if not isinstance(text.place, Verbatim) or "unknown tag" in str(tree.message):
        return None
    # Django, Handlebars and Liquid look like Jinja, and are no broken Jinja.
    source, cause = text.place.source, f"invalid Jinja: {tree.message}"
    if options or not _SUFFIXES.isdisjoint(source.path.name.lower().split(".")[1:]):
        m.world.note(unreadable_at(source, cause, source.offset(tree.lineno)))
    return None
