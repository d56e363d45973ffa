"""Follows a Jinja template over partly known values. Jinja only parses it; nothing is rendered."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from prefixlint.model.source import Place, Span, UnreadableError, Verbatim
from prefixlint.model.values import Fields, Literal, Part, Text, Value
from prefixlint.readers.python.evaluation import conditions, loops, subscripts
from prefixlint.readers.python.evaluation.budget import TEMPLATE_STEPS, OutOfStepsError
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import filling, templates, texts
from prefixlint.readers.python.library.constants import UNKNOWN, as_data
from prefixlint.readers.python.library.jinja_expressions import Expressions

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_OUTPUT = "<output>"
_MAX_NESTING = 12
_EXTENSIONS = ("jinja2.ext.do", "jinja2.ext.loopcontrols", "jinja2.ext.i18n")
_SYNTAX_OPTIONS = (
    *("trim_blocks", "lstrip_blocks", "keep_trailing_newline", "variable_start_string"),
    *("variable_end_string", "block_start_string", "block_end_string"),
)


@lru_cache(maxsize=256)
def _parse(text: str, options: tuple[tuple[str, Any], ...]) -> nodes.Template | TemplateSyntaxError:
    try:
        return Environment(extensions=_EXTENSIONS, **dict(options)).parse(text)
    except TemplateSyntaxError as error:
        return error
    except (RecursionError, AssertionError, TypeError):
        return TemplateSyntaxError("it is nested too deeply, or its delimiters clash", 1)


class _Template:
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
        return (
            self.flat.cut(start, start + len(node.data))
            if start >= 0
            else [Literal(node.data, self.flat.whole)]
        )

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
        first, last = (
            next((tag for tag in tags if tag[0][1] == "{"), tags[0]).span()
            if tags
            else (0, len(line))
        )
        return self.flat.place(start + first, start + max(last, 1))


def render_jinja(
    m: Machine, text: Text, values: Fields, options: Fields | None, place: Place
) -> Value:
    frame = m.new_frame(m.frame.module)
    frame.variables[_OUTPUT] = Text((), place)
    renderer = _Renderer(m, values, options, place)
    spent, limit, mark = m.steps, m.step_limit, m.mark()
    m.step_limit = spent + TEMPLATE_STEPS
    try:
        with m.inside(frame):
            if renderer.include(text):
                return frame.variables[_OUTPUT]
    except OutOfStepsError:
        m.undo(mark)
    finally:
        m.steps, m.step_limit = spent + (m.steps - spent) // 10, limit
    return derived(m, [text, values], place)


class _Renderer:
    def __init__(self, m: Machine, values: Fields, options: Fields | None, filled: Place) -> None:
        self.m = m
        self.options = options
        self.filled = filled
        self.expressions = Expressions(m, values, self._call_macro)
        self.open: list[_Template] = []
        self.blocks: dict[str, list[tuple[_Template, nodes.Block]]] = {}
        self.overridden: list[list[tuple[_Template, nodes.Block]]] = []
        self.macros: dict[str, tuple[_Template, nodes.Macro]] = {}

    def _parsed(self, text: Text | None) -> _Template | None:
        if text is None or len(self.open) > _MAX_NESTING:
            return None
        given = (
            (key, as_data(self.m, value))
            for key, value in (self.options.entries if self.options else {}).items()
            if key in _SYNTAX_OPTIONS
        )
        tree = _parse(
            texts.Flat(text).string,
            tuple(
                pair for pair in given if isinstance(pair[1], str | bool) and pair[1] is not UNKNOWN
            ),
        )
        if isinstance(tree, nodes.Template):
            return _Template(text, tree)
        # A tag that we do not know may come from an extension, and is then no fault of the file.
        if isinstance(text.place, Verbatim) and "unknown tag" not in str(tree.message):
            source = text.place.source
            start = source.offset(tree.lineno)
            self.m.world.errors[source.path] = UnreadableError(
                f"invalid Jinja: {tree.message}", Span(source, start, start)
            )
        return None

    def _named(self, template: _Template, node: nodes.Expr) -> Text | None:
        return templates.named(
            self.m, self.expressions.value(node, template.place(node)), self.options
        )

    def include(self, text: Text | None) -> bool:
        template = self._parsed(text)
        if template is None or any(
            template.flat.string == outer.flat.string for outer in self.open
        ):
            return False
        outer_blocks, self.blocks = self.blocks, {}
        depth = len(self.open)
        while template:
            self.open.append(template)
            for block in template.tree.find_all(nodes.Block):
                self.blocks.setdefault(block.name, []).append((template, block))
            parent = template.tree.find(nodes.Extends)
            body = template.tree.body
            self._run(
                template,
                [
                    n
                    for n in body
                    if isinstance(n, nodes.Assign | nodes.Macro | nodes.FromImport | nodes.Import)
                ]
                if parent
                else body,
            )
            template = self._parsed(self._named(template, parent.template)) if parent else None
            if parent and template is None:
                self._emit_unknown(self.filled)
        self.blocks = outer_blocks
        del self.open[depth:]
        return True

    def _emit(self, parts: Sequence[Part]) -> None:
        m, variables = self.m, self.m.frame.variables
        written = texts.parts_of(m, variables[_OUTPUT], self.filled)
        m.write(variables, _OUTPUT, texts.text_from(m, (*written, *parts), self.filled))

    def _emit_unknown(self, place: Place) -> None:
        self._emit(texts.parts_of(self.m, derived(self.m, [], place), place))

    def _captured(self, template: _Template, body: Sequence[nodes.Node]) -> Value:
        m, variables = self.m, self.m.frame.variables
        outer = variables[_OUTPUT]
        m.write(variables, _OUTPUT, Text((), self.filled))
        self._run(template, body)
        inner = variables[_OUTPUT]
        m.write(variables, _OUTPUT, outer)
        return inner

    def _call_macro(
        self, name: str, args: Sequence[Value], keywords: dict[str, Value]
    ) -> Value | None:
        if name == "super" and self.overridden and self.overridden[-1]:
            (template, block), *above = self.overridden[-1]
            self.overridden.append(above)
            inherited = self._captured(template, block.body)
            self.overridden.pop()
            return inherited
        if name not in self.macros:
            return None
        template, macro = self.macros.pop(name)  # While it runs, a call of itself is unknown.
        given = {**dict(zip((arg.name for arg in macro.args), args, strict=False)), **keywords}
        defaults = dict(
            zip((arg.name for arg in reversed(macro.args)), reversed(macro.defaults), strict=False)
        )
        for parameter in (arg.name for arg in macro.args):
            default = (
                self.expressions.value(defaults[parameter], self.filled)
                if parameter in defaults
                else NONE
            )
            self.m.write(self.m.frame.variables, parameter, given.get(parameter, default))
        result = self._captured(template, macro.body)
        self.macros[name] = template, macro
        return result

    def _run(self, template: _Template, body: Sequence[nodes.Node]) -> Value:
        for node in body:
            self.m.spend()
            self._step(template, node)
        return NONE

    def _step(self, template: _Template, node: nodes.Node) -> None:
        m = self.m
        match node:
            case nodes.Output():
                self._emit([part for child in node.nodes for part in self._output(template, child)])
            case nodes.If():
                self._choose(template, [node, *node.elif_], node.else_)
            case nodes.For():
                place = template.place(node.iter)
                loops.iterate(
                    m,
                    self.expressions.value(node.iter, place),
                    place,
                    partial(self._round, template, node, place),
                )
            case nodes.Assign():
                self._bind(
                    node.target, self.expressions.value(node.node, template.place(node.node))
                )
            case nodes.AssignBlock():
                self._bind(node.target, self._captured(template, node.body))
            case nodes.With():
                for target, value in zip(node.targets, node.values, strict=True):
                    self._bind(target, self.expressions.value(value, template.place(value)))
                self._run(template, node.body)
            case nodes.Block():
                (owner, block), *above = self.blocks.get(node.name) or [(template, node)]
                self.overridden.append(above)
                self._run(owner, block.body)
                self.overridden.pop()
            case nodes.Include():
                if not self.include(self._named(template, node.template)):
                    self._emit_unknown(template.place(node))
            case nodes.Macro():
                self.macros[node.name] = template, node
            case nodes.Import() | nodes.FromImport():
                if library := self._parsed(self._named(template, node.template)):
                    self.macros.update(
                        {each.name: (library, each) for each in library.tree.find_all(nodes.Macro)}
                    )
            case (
                nodes.FilterBlock()
                | nodes.Scope()
                | nodes.ScopedEvalContextModifier()
                | nodes.CallBlock()
            ):
                self._run(template, node.body)

    def _output(self, template: _Template, node: nodes.Expr) -> list[Part]:
        if isinstance(node, nodes.TemplateData):
            return template.data(node)
        place = template.place(node)
        return filling.placed(
            self.m,
            self.expressions.value(node, place),
            place,
            self.expressions.name_of(node),
            self.filled,
        )

    def _choose(
        self, template: _Template, arms: Sequence[nodes.If], otherwise: Sequence[nodes.Node]
    ) -> Value:
        if not arms:
            return self._run(template, otherwise)
        truth = self.expressions.truth(arms[0].test, template.place(arms[0].test))
        return self.m.branch(
            truth,
            partial(self._run, template, arms[0].body),
            partial(self._choose, template, arms[1:], otherwise),
        )

    def _round(self, template: _Template, loop: nodes.For, place: Place, item: Value) -> None:
        self._bind(loop.target, item)
        self.m.write(self.m.frame.variables, "loop", derived(self.m, [], place, faithful=True))
        passes = self.expressions.truth(loop.test, place) if loop.test else conditions.verdict(True)
        self.m.branch(passes, partial(self._run, template, loop.body), lambda: NONE)

    def _bind(self, target: nodes.Node, value: Value) -> None:
        if isinstance(target, nodes.Name):
            self.m.write(self.m.frame.variables, target.name, value)
        elif isinstance(target, nodes.Tuple):
            for index, inner in enumerate(target.items):
                self._bind(inner, subscripts.item_at(self.m, value, index, value.place))
