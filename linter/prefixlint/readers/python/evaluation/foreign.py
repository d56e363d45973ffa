"""Calls whose code is out of sight."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import (
    GENERATED,
    Cause,
    Const,
    Fields,
    Items,
    Lifetime,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.code.signs import MODEL_CALL_NAME, is_sending
from prefixlint.readers.python.evaluation import histories, scopes
from prefixlint.readers.python.evaluation.demand import is_tag, tagged
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.names import Meaning, is_lookup, meaning_of
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Closure,
    External,
    Handle,
    Instance,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    unknowns_in,
    with_name,
    with_traits,
)
from prefixlint.readers.python.frameworks import adapters
from prefixlint.readers.python.library import clocks, templates
from prefixlint.readers.python.sites import messages, wrappers
from prefixlint.readers.python.sites.material import carries_prompt, is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_RUNS_ITS_ARGUMENT = regex(
    r"retry|submit|to_thread|executor|backoff|run_sync|start_soon|^a?call$|^run$"
)
_RUNNABLE = (Closure, Handle, External)
_RUNNABLE_POSITIONS = 2  # As in `run_in_executor(pool, send)`.
_DIGESTS = regex(r"hash|digest|sha\d|md5|hmac|pseudonym|anonymi|redact|mask", re.IGNORECASE)
_GETTERS = regex(r"_*a?(?:get|load|read|fetch|list)_(\w+)")


def call(m: Machine, call: Call, may_send: bool = True) -> Value:
    known = (
        wrappers.configured_method(m, call)
        or modelled(m, call)
        or passed_function(m, call)
        or messages.foreign_message(m, call)
        or (templates.loaded_by_name(m, call) if call.wants_result else None)
    )
    if known:
        return known
    m.recorder.escaped(call)
    if m.frame.recording and m.postponed and _seems_to_ask(m, call):
        given = unknowns_in(m, [*call.values, call.receiver or NONE])
        m.recorder.asked.update(name for unknown in given for name in unknown.inputs)
    if may_send and m.recorder.handed(call, foreign=True):
        return born(m, call.place, Cause.REPLY)
    return _of_arguments(m, call)


def _seems_to_ask(m: Machine, call: Call) -> bool:
    has_prompt = is_sending(call.name) and any(carries_prompt(m, each) for each in call.values)
    return has_prompt or bool(MODEL_CALL_NAME.search(call.name))


def modelled(m: Machine, call: Call) -> Value | None:
    models = adapters.declared().methods.get(call.name, ())
    return next(filter(None, (model(m, call) for model in models)), None)


def passed_function(m: Machine, call: Call) -> Value | None:
    """A send may be passed as a value, to a retry helper, a thread or a pool."""
    for index, arg in enumerate(call.args[:_RUNNABLE_POSITIONS]):
        if not isinstance(arg, _RUNNABLE):
            continue
        rest = call._replace(args=call.args[index + 1 :], receiver=None)
        if isinstance(arg, Closure) and call.name in ("map", "imap") and len(rest.args) == 1:
            builtin = scopes.external("builtins.map", call.place)
            return m.invoke(builtin, call_with(call.place, arg, *rest.args))
        if _is_run_by(m, arg, call.name):
            return m.invoke(arg, rest)
    return None


def _is_run_by(m: Machine, arg: Value, function: str) -> bool:
    if isinstance(arg, Closure):
        is_thunk = m.frame.recording and arg.outer is not None and not arg.function.parameters
        return is_thunk or bool(_RUNS_ITS_ARGUMENT.search(function))
    if isinstance(arg, Handle):
        return arg.kind in ("sdk", "partial")
    return isinstance(arg, External) and arg.name in adapters.declared().calls


def by_name(m: Machine, call: Call, result: Value) -> Value:
    """A function's name speaks where following it has shown neither text nor a changing value."""
    is_history = meaning_of(call.name) is Meaning.HISTORY and not call.name.startswith("_")
    is_modelled = isinstance(call.receiver, Handle | Text | Items) or type(call.receiver) is Fields
    if is_modelled or getattr(call.receiver, "path", None) == "re":
        return result
    query = string(call.args[0]) if len(call.args) == 1 else None
    if query and is_lookup(call.name) and "count(" in query.lower():
        return looked_up(m, call)  # A query that counts rows has no key, and changes all the same.
    if not is_history and not (is_lookup(call.name) and _has_key(m, call)):
        return result
    if "count" in call.name and any(_is_conversation(m, each) for each in call.values):
        return result  # Of its tokens, which is a measure of the history.
    options = [m.view(leaf) for leaf in leaves(result)]
    if any(isinstance(each, Handle) or _is_prompt(m, each, is_history) for each in options):
        return result
    if call.name[:1].isupper() and any(_has_behaviour(each) for each in options):
        return result
    known = derived(m, options, call.place)
    if is_history:
        is_open = any(isinstance(each, Unknown | Instance) for each in options)
        return (
            with_name(known, call.name, call.place)
            if is_open and known.lifetime is Lifetime.UNKNOWN
            else result
        )
    is_traced = known.cause in (*GENERATED, Cause.LOOKUP) and len(options) <= 2
    is_text = all(isinstance(each, Const | Text) for each in options)
    if is_traced or is_text or known.cause is Cause.REPLY:
        return result
    return tagged(_record(m, call), filter(is_tag, known.inputs))


def _is_conversation(m: Machine, value: Value) -> bool:
    return histories.is_history(value) or is_message_list(m, value)


def _is_prompt(m: Machine, found: Value, is_history: bool) -> bool:
    """Snippets that a search takes from a conversation are no turns."""
    if isinstance(found, Items) and not is_history:
        return any(histories.shows_message(m, item) for item in flattened(found.items))
    return carries_prompt(m, found)


def _has_behaviour(made: Value) -> bool:
    """A `Conversation` of the project's own is followed. One built on a library's is its name."""
    return isinstance(made, Instance) and bool(made.cls.methods) and not made.cls.node.bases


def _record(m: Machine, call: Call) -> Unknown:
    """What is looked up changes as often as its key. An id names a record, which lasts."""
    found, keys = looked_up(m, call), list(unknowns_in(m, call.values or [call.receiver or NONE]))
    words = [each for each in keys if not each.name.endswith("id") and not each.traits.settled]
    if any(each.lifetime is Lifetime.CALL for each in words) or found.lifetime < Lifetime.CALL:
        return found
    is_asked = any(meaning_of(each.last_name) is Meaning.PAYLOAD for each in words)
    return (
        found
        if is_asked
        else altered(
            found,
            lifetime=Lifetime.UNKNOWN,
            cause=Cause.PARAMETER if found.parameters else Cause.OPAQUE,
        )
    )


def _has_key(m: Machine, call: Call) -> bool:
    """A record that is read with no changing key is as steady as a file."""
    keys = call.values or [call.receiver or NONE]
    return any(
        u.lifetime > Lifetime.UNKNOWN or u.inputs or call.values for u in unknowns_in(m, keys)
    )


def looked_up(m: Machine, call: Call) -> Unknown:
    asked = derived(m, call.values, call.place)
    lifetime = Lifetime.SESSION if asked.lifetime is Lifetime.SESSION else Lifetime.CALL
    found = born(m, call.place, Cause.LOOKUP, lifetime)
    found.inputs = asked.inputs
    if asked.lifetime is Lifetime.CALL:
        found.epoch = max(found.epoch, asked.epoch)
    return found


def _of_arguments(m: Machine, call: Call) -> Unknown:
    """An unknown function of a per-call value is per call."""
    given = [*call.values, *([call.receiver] if call.receiver else [])]
    result = derived(m, given, call.place)
    if len(call.values) > 1 and result.cause in GENERATED:
        # One id or timestamp among many arguments is more often for tracing than for the result.
        others = [each for each in given if derived(m, [each], call.place).cause not in GENERATED]
        result = derived(m, others, call.place)
    if any(_is_conversation(m, each) for each in call.values):
        result = with_traits(result, about_model=False)  # A count of tokens is about the turns.
    result = clocks.by_function_name(result, call.name)
    if result.lifetime <= Lifetime.UNKNOWN:
        result.place = call.place
    if _makes_a_digest(call.name):
        return with_traits(result, digest=True)
    getter = _GETTERS.fullmatch(call.name)
    return _as_gotten(result, getter[1], call) if getter else result


@lru_cache(maxsize=16384)
def _makes_a_digest(function: str) -> bool:
    return bool(_DIGESTS.search(function))


def _as_gotten(result: Unknown, what: str, call: Call) -> Unknown:
    """A getter's name may say more of its result than its arguments do."""
    meaning = meaning_of(what)
    is_setting = meaning is Meaning.SETTING and result.cause is not Cause.IDENTITY
    is_prompt = "prompt" in call.name.lower() and result.cause not in GENERATED
    if is_setting or is_prompt:
        return altered(result, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE)
    return with_name(result, what, call.place) if meaning is Meaning.HISTORY else result
