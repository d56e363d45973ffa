"""Follows a Jinja template over partly known values. Jinja only parses it; nothing is rendered."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from jinja2 import nodes

from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Part, Text, Value
from prefixlint.readers.python.evaluation import conditions, loops, subscripts
from prefixlint.readers.python.evaluation.budget import TEMPLATE_STEPS, OutOfStepsError
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import filling, templates, texts
from prefixlint.readers.python.library.jinja_expressions import Expressions
from prefixlint.readers.python.library.jinja_parsing import Template, parse_template

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_OUTPUT = "<output>"
_MAX_NESTING = 12
# All that counts outside the blocks of a template that extends another.
_DEFINITIONS = nodes.Assign | nodes.Macro | nodes.FromImport | nodes.Import
_WRAPPERS = nodes.FilterBlock | nodes.Scope | nodes.ScopedEvalContextModifier | nodes.CallBlock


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
        self.open: list[Template] = []
        self.blocks: dict[str, list[tuple[Template, nodes.Block]]] = {}
        self.overridden: list[list[tuple[Template, nodes.Block]]] = []
        self.macros: dict[str, tuple[Template, nodes.Macro]] = {}

    def _parsed(self, text: Text | None) -> Template | None:
        if text is None or len(self.open) > _MAX_NESTING:
            return None
        return parse_template(self.m, text, self.options)

    def _named(self, template: Template, node: nodes.Expr) -> Text | None:
        return templates.named(self.m, self._value(template, node), self.options)

    def _value(self, template: Template, node: nodes.Node) -> Value:
        return self.expressions.value(node, template.place(node))

    def include(self, text: Text | None) -> bool:
        template = self._parsed(text)
        if template is None or template.flat.string in (each.flat.string for each in self.open):
            return False
        outer_blocks, self.blocks = self.blocks, {}
        depth = len(self.open)
        while template:
            self.open.append(template)
            for block in template.tree.find_all(nodes.Block):
                self.blocks.setdefault(block.name, []).append((template, block))
            parent = template.tree.find(nodes.Extends)
            body = [n for n in template.tree.body if not parent or isinstance(n, _DEFINITIONS)]
            self._run(template, body)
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

    def _captured(self, template: Template, body: Sequence[nodes.Node]) -> Value:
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
        parameters = [arg.name for arg in macro.args]
        given = dict(zip(parameters, args, strict=False)) | keywords
        defaults = dict(zip(reversed(parameters), reversed(macro.defaults), strict=False))
        for parameter in parameters:
            written = defaults.get(parameter)
            default = self.expressions.value(written, self.filled) if written else NONE
            self.m.write(self.m.frame.variables, parameter, given.get(parameter, default))
        result = self._captured(template, macro.body)
        self.macros[name] = template, macro
        return result

    def _run(self, template: Template, body: Sequence[nodes.Node]) -> Value:
        for node in body:
            self.m.spend()
            self._step(template, node)
        return NONE

    def _step(self, template: Template, node: nodes.Node) -> None:
        match node:
            case nodes.Output():
                self._emit([part for child in node.nodes for part in self._output(template, child)])
            case nodes.If():
                self._choose(template, [node, *node.elif_], node.else_)
            case nodes.For():
                place = template.place(node.iter)
                items = self.expressions.value(node.iter, place)
                loops.iterate(self.m, items, place, partial(self._round, template, node, place))
            case nodes.Assign():
                self._bind(node.target, self._value(template, node.node))
            case nodes.AssignBlock():
                self._bind(node.target, self._captured(template, node.body))
            case nodes.With():
                for target, value in zip(node.targets, node.values, strict=True):
                    self._bind(target, self._value(template, value))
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
                    for macro in library.tree.find_all(nodes.Macro):
                        self.macros[macro.name] = library, macro
            case _ if isinstance(node, _WRAPPERS):
                self._run(template, node.body)

    def _output(self, template: Template, node: nodes.Expr) -> list[Part]:
        if isinstance(node, nodes.TemplateData):
            return template.data(node)
        place = template.place(node)
        value, name = self.expressions.value(node, place), self.expressions.name_of(node)
        return filling.placed(self.m, value, place, name, self.filled)

    def _choose(
        self, template: Template, arms: Sequence[nodes.If], otherwise: Sequence[nodes.Node]
    ) -> Value:
        if not arms:
            return self._run(template, otherwise)
        truth = self.expressions.truth(arms[0].test, template.place(arms[0].test))
        return self.m.branch(
            truth,
            partial(self._run, template, arms[0].body),
            partial(self._choose, template, arms[1:], otherwise),
        )

    def _round(self, template: Template, loop: nodes.For, place: Place, item: Value) -> None:
        self._bind(loop.target, item)
        self.m.write(self.m.frame.variables, "loop", derived(self.m, [], place, modelled=True))
        passes = self.expressions.truth(loop.test, place) if loop.test else conditions.verdict(True)
        self.m.branch(passes, partial(self._run, template, loop.body), lambda: NONE)

    def _bind(self, target: nodes.Node, value: Value) -> None:
        if isinstance(target, nodes.Name):
            self.m.write(self.m.frame.variables, target.name, value)
        elif isinstance(target, nodes.Tuple):
            for index, inner in enumerate(target.items):
                self._bind(inner, subscripts.item_at(self.m, value, index, value.place))
