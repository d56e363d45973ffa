"""LangChain's prompt templates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Items, Lifetime, Text, Unknown, Value, string
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Closure,
    Handle,
    TupleItems,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import altered, derived
from prefixlint.readers.python.frameworks import langchain_chains
from prefixlint.readers.python.library import filling, lists, mappings, templates, texts
from prefixlint.readers.python.sites import messages

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_FILLS = frozenset(
    {"format", "format_messages", "format_prompt", "invoke"}
    | {"aformat", "aformat_messages", "ainvoke"}
)


def _prompt(kind: str, content: Value, call: Call) -> Handle:
    data = {
        "template": content,
        "partials": call.keywords.get("partial_variables") or NONE,
        "syntax": call.keywords.get("template_format") or NONE,
    }
    return Handle(kind, data, call.place, _act)


def _act(m: Machine, prompt: Handle, name: str, call: Call) -> Value | None:
    if name == "__or__":
        return langchain_chains.piped(call)
    if name == "pipe":
        return langchain_chains.piped(call_with(call.place, prompt, *call.args))
    keywords = [] if "invoke" in name else [call.keywords]  # Those of `invoke` configure the run.
    values = mappings.merged(m, [prompt.data["partials"], *call.args[:1], *keywords], call.place)
    if name == "partial":
        return Handle(prompt.kind, {**prompt.data, "partials": values}, prompt.place, _act)
    if name not in _FILLS:
        return None
    values.entries = {
        key: m.invoke(value, call_with(call.place)) if isinstance(value, Closure) else value
        for key, value in values.entries.items()
    }
    if prompt.kind == "text prompt":
        return _filled(m, prompt, prompt.data["template"], values, call.place)
    return m.new_list(list(_turns(m, prompt, values, call.place)), call.place)


def _filled(m: Machine, prompt: Handle, template: Value, values: Fields, place: Place) -> Value:
    def fill(text: Value) -> Value:
        if not isinstance(text, Text):
            return text if isinstance(m.view(text), Items) else derived(m, [text, values], place)
        if string(prompt.data["syntax"]) in ("jinja2", "mustache"):
            return templates.render(m, text, call_with(place, values))
        return filling.braces(m, text, (), values, place)

    return m.each(template, fill)


def _turns(m: Machine, prompt: Handle, values: Fields, place: Place) -> Iterator[Value]:
    items = lists.members(m, prompt.data["template"], place)
    for item in items:
        role, content = _role_and_content(item)
        if role == "placeholder":
            yield from _placeholder(m, (string(content) or "").strip("{}"), values, item.place)
        elif role in messages.ROLES:
            given = values if isinstance(content, Text) else _unclaimed(values, items)
            text = _filled(m, prompt, content, given, place)
            yield messages.message(messages.ROLES[role], text, item.place)
        else:
            yield derived(m, [], item.place) if isinstance(item, Handle) else item


def _unclaimed(values: Fields, items: tuple[Value, ...]) -> Fields:
    """A template out of sight is not taken to use the values that the other messages do."""
    spelled = [string(content) or "" for _, content in map(_role_and_content, items)]
    entries = {
        name: value
        for name, value in values.entries.items()
        if not any(f"{{{name}}}" in text or name == text for text in spelled)
    }
    return replace(values, entries=entries)


def _role_and_content(item: Value) -> tuple[str, Value]:
    if isinstance(item, TupleItems) and len(item.items) == 2:
        return string(item.items[0]) or "", item.items[1]
    return "human" if isinstance(item, Text) else "", item


def _placeholder(m: Machine, name: str, values: Fields, place: Place) -> tuple[Value, ...]:
    """What is not given here is filled in by an agent, or by a wrapper that keeps a history."""
    turns = mappings.get_named(m, values, name, place)
    names_turns = "history" in name or "messages" in name
    if names_turns and isinstance(turns, Unknown) and not histories.is_history(turns):
        turns = altered(turns, lifetime=Lifetime.CALL, cause=Cause.HISTORY)
    return lists.members(m, turns, place)


def _pair(role: str, m: Machine, call: Call) -> Value:
    content = call.argument(0, "template", "variable_name") or NONE
    return TupleItems((texts.literal(role, call.place), content), call.place)


def _chat(m: Machine, call: Call) -> Value:
    return _prompt("chat prompt", call.argument(0, "messages") or NONE, call)


def _text(m: Machine, call: Call) -> Value:
    return _prompt("text prompt", call.argument(0, "template") or NONE, call)


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("ChatPromptTemplate", "ChatPromptTemplate.from_messages"), _chat),
    **dict.fromkeys(("PromptTemplate", "PromptTemplate.from_template"), _text),
    "ChatPromptTemplate.from_template": lambda m, call: _prompt(
        "chat prompt", Items((_pair("human", m, call),), call.place), call
    ),
    "MessagesPlaceholder": partial(_pair, "placeholder"),
    **{
        f"{role}MessagePromptTemplate.from_template": partial(_pair, role.lower())
        for role in ("System", "Human", "AI")
    },
}
