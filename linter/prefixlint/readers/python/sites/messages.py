"""Message sites: turns in their order, handed to something that is not seen to send them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.model.source import Place
from prefixlint.model.values import Const, Fields, Items, Text, Unknown, Value, string, text_of
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.parameters import KEY, RETENTION
from prefixlint.providers.settings import BEARS_ON_CACHE
from prefixlint.providers.vendors import PLAIN_API
from prefixlint.readers.python.code.signs import (
    BOOKKEEPING_NAME,
    IDLE_KEYWORDS,
    MODEL_CALL_NAME,
    SENDING_NAME,
)
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import Call, Splice, TupleItems
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.python.sites.material import has_system_message, is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

ROLES = {
    "system": "system",
    "developer": "developer",
    "human": "user",
    "user": "user",
    "ai": "assistant",
    "assistant": "assistant",
    "tool": "tool",
}
_MESSAGE_CLASS = regex(
    r"(?:ChatCompletion)?(System|Developer|Human|User|AI|Assistant|Tool)Message(?:Param)?"
)
_SYSTEM_KEYWORDS = ("system_prompt", "system", "system_message", "sys_prompt", "system_instruction")
_BODY_KEYS = IDLE_KEYWORDS | BEARS_ON_CACHE
_MAX_OTHER_KEYS = 6  # With more, a dict that has `model` and `messages` is a record of some kind.
_USER_KEYWORDS = ("user_prompt", "prompt", "query", "question", "user_message", "message")


def message(role: str, content: Value, place: Place) -> Fields:
    return Fields({"role": text_of(role, place), "content": content}, {}, place)


def body_with(turns: Value) -> Fields:
    return Fields({"messages": turns}, {}, turns.place)


def body_of(turns: Sequence[Value], place: Place) -> Fields:
    return body_with(Items(tuple(turns), place))


def role_of_class(name: str) -> str | None:
    """A message class of any library or application is known by its name."""
    found = _MESSAGE_CLASS.fullmatch(name) if "Message" in name else None
    return ROLES[found[1].lower()] if found else None


def named_message(m: Machine, class_name: str, call: Call) -> Value | None:
    role = role_of_class(class_name)
    content = call.argument(0, "content", "text") if role else None
    return m.own(message(role, content, call.place)) if role and content else None


def foreign_message(m: Machine, call: Call) -> Value | None:
    if call.name[:1].isupper() and {"role", "content"} <= call.keywords.entries.keys():
        made = mappings.merged(m, [call.keywords], call.place)
        role = made.entries["role"]
        if isinstance(role, Unknown) and (named := ROLES.get(role.last_name.lower())):
            made.entries["role"] = text_of(named, role.place)
        return made
    return named_message(m, call.name, call)


def as_turns(m: Machine, value: Value, place: Place) -> tuple[Value, ...]:
    """Messages in any of the usual spellings: a string, dicts, objects, or `(role, text)` pairs."""
    one_unknown = isinstance(value, Unknown) and not histories.is_history(value)
    if one_unknown or any(isinstance(leaf, Text) for leaf in leaves(value)):
        return (message("user", value, place),)
    return tuple(_as_turn(m, item) for item in lists.members(m, value, place))


def _as_turn(m: Machine, item: Value) -> Value:
    if isinstance(item, Splice):
        then, otherwise = (
            Items(as_turns(m, side, item.place), item.place) for side in (item.then, item.otherwise)
        )
        return Splice(item.condition, then, otherwise, item.place)
    if isinstance(item, TupleItems) and len(item.items) == 2:
        speaker, content = item.items
        if role := ROLES.get(string(speaker) or ""):
            return message(role, content, item.place)
    return message("user", item, item.place) if isinstance(item, Text) else item


def is_request_body(m: Machine, body: Fields) -> bool:
    turns = body.get("messages") or body.get("input")
    is_record = sum(key not in _BODY_KEYS for key in body.entries) > _MAX_OTHER_KEYS
    if not turns or is_record:
        return False
    is_named = histories.is_history(turns) and "model" in body.entries
    if (
        is_named
        or is_message_list(m, turns)
        or any(key.startswith("prompt_cache_") for key in body.entries)
    ):
        return True
    model = string(body.get("model")) or ""
    return bool(profile_of(model)) and "embed" not in model


def capture_arguments(m: Machine, call: Call, foreign: bool) -> bool:
    turns = None if BOOKKEEPING_NAME.search(call.name) else _turns_given(m, call, foreign)
    if turns is None:
        return False
    body, named = body_with(turns), call.keywords.entries
    body.entries.update(
        {key: named[key] for key in ("model", "tools", KEY, RETENTION) if key in named}
    )
    m.recorder.capture(Stage.MESSAGES, PLAIN_API, body, call.place, whole=False)
    return True


def _turns_given(m: Machine, call: Call, foreign: bool) -> Value | None:
    sending = bool(SENDING_NAME.search(call.name))
    given = [*call.args, *call.keywords.entries.values()]
    inner = [
        turns
        for value in given
        if type(contents := m.view(value)) is Fields and (turns := contents.get("messages"))
    ]
    turns = next((value for value in (*given, *inner) if is_message_list(m, value)), None)
    system = call.argument(None, *_SYSTEM_KEYWORDS)
    shown = Text | Unknown if turns else Text  # Beside turns, a caller may yet tell what it is.
    if system and any(isinstance(leaf, shown) for leaf in leaves(system)):
        return _after_system_text(m, system, turns or _named_history(call), call)
    named = call.keywords.entries
    if string(named.get("role")) in SYSTEM_ROLES and isinstance(named.get("content"), Text):
        is_stored = not call.wants_result and not turns  # As by a conversation's database.
        return Items((call.keywords,), call.place) if is_stored else None
    if turns:
        return turns if sending or (foreign and has_system_message(m, turns)) else None
    if sending and foreign:
        asks = MODEL_CALL_NAME.search(call.name)  # `run` and `send` take lists of any kind.
        return next(filter(histories.is_edited, given if asks else ()), None) or _role_pairs(
            m, call
        )
    return None


def _named_history(call: Call) -> Value | None:
    for name, value in call.keywords.entries.items():
        if meaning_of(name) is Meaning.HISTORY and not isinstance(value, Const):
            return value
    return None


def _after_system_text(m: Machine, system: Value, history: Value | None, call: Call) -> Items:
    turns: list[Value] = [message("system", system, call.place)]
    turns += lists.members(m, history, call.place) if history else ()
    first = call.argument(0)
    unnamed = first if isinstance(first, Text | Unknown) and first is not history else None
    if question := call.argument(None, *_USER_KEYWORDS) or unnamed:
        turns.append(message("user", question, call.place))
    return Items(tuple(turns), call.place)


def _role_pairs(m: Machine, call: Call) -> Items | None:
    """A first argument such as `[("system", text), ("user", question)]`."""
    if not call.args or not isinstance(m.view(call.args[0]), Items):
        return None
    turns = Items(as_turns(m, call.args[0], call.place), call.place)
    return turns if has_system_message(m, turns) else None
