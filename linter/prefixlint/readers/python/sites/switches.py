"""Finds the tools and settings of a request that are picked anew for each call."""

from __future__ import annotations

from prefixlint.model.values import (
    LATER_ROUND,
    Cause,
    Choice,
    Condition,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Value,
    field,
    string,
)
from prefixlint.providers.settings import SETTINGS
from prefixlint.providers.tool_lists import is_deferred, listed_tools, tools_key
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.settling import Settler


def changes_per_call(condition: Condition) -> bool:
    subject = condition.subject
    if subject.lifetime is not Lifetime.CALL or subject.cause in (Cause.HISTORY, Cause.OPAQUE):
        return False
    # A flag or a list that comes with the call is most often the same for a whole conversation.
    named = subject.last_name
    return subject.cause is not Cause.INPUT or not named or meaning_of(named) is Meaning.QUESTION


def switches_in(body: Fields, settler: Settler) -> dict[str, Condition]:
    """The fields whose value is picked anew for each call."""
    found = {}
    routing = {path for setting in SETTINGS if setting.routing for path in setting.paths}
    tools_path = (tools_key(body),)
    open_tools = (tools := listed_tools(body)) is None or bool(Contents(tools).unknowns)
    for path in (tools_path, *(path for setting in SETTINGS for path in setting.paths)):
        given = body.get(path[0])
        if path in routing and len({string(leaf) for leaf in leaves(given or body)} - {None}) < 2:
            continue  # Tidying a name or a key is no switch between two.
        conditions = _conditions_on(body, path)
        others = [each for each in conditions if each.subject.name != LATER_ROUND]
        if others and not any(map(changes_per_call, others)):
            conditions = others  # A loop only carries over what some steady test has decided.
        for condition in conditions:
            reassigned = condition.subject.cause is Cause.SETTING
            asked = settler.follows_question(condition.subject) and not condition.subject.name
            # A model, a key or a set of tools that is reassigned mostly starts a new conversation.
            # Spelled-out lists of tools that a flag chooses between are modes of one.
            restarts = reassigned and (path in routing or (path == tools_path and open_tools))
            restarts |= condition.subject.name == LATER_ROUND and path == tools_path and open_tools
            restarts |= path == tools_path and open_tools and _handles_reply(condition, body)
            is_vague = reassigned or condition.subject.name == LATER_ROUND
            restarts |= is_vague and path != tools_path and not _has_literal_choices(body, path)
            changes = asked or changes_per_call(condition)
            if changes and not restarts and not settler.is_steady(condition.subject):
                found["tools" if path == tools_path else ".".join(path)] = condition
                break
    return found


def _has_literal_choices(body: Fields, path: tuple[str, ...]) -> bool:
    """Whether a field is seen to be set to one literal here and to another there."""
    values: list[Value] = [body]
    for key in path:
        values = [leaf for each in values for leaf in leaves(field(each, key) or NONE)]
    return any(map(string, values)) and len(values) > 1


def _without_deferred(value: Value) -> Value:
    """Tools with `defer_loading` may come and go, since they are no part of the prefix."""
    if not isinstance(value, Items):
        return value
    rendered = (item for item in value.items if not all(map(is_deferred, flattened([item]))))
    return Items(tuple(rendered), value.place)


def _conditions_on(value: Value, path: tuple[str, ...]) -> list[Condition]:
    if not path:
        known = any(isinstance(leaf, Text | Items | Fields | Run) for leaf in leaves(value))
        return Contents(_without_deferred(value)).conditions if known else []
    options = leaves(value)
    inner = [found for leaf in options if (found := field(leaf, path[0]))]
    own = [value.condition] if isinstance(value, Choice) and inner else []
    return [*own, *(condition for each in inner for condition in _conditions_on(each, path[1:]))]


def _handles_reply(condition: Condition, body: Fields) -> bool:
    """A test below the call, which a list out of sight may only have been carried through."""
    test, call = condition.place.span(), body.place.span()
    is_below = test.source.path == call.source.path and test.start > call.end
    return is_below and condition.subject.cause is not Cause.COUNTER
