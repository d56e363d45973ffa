"""Decides regular expressions on short known strings, such as the names of models."""

from __future__ import annotations

import re
import warnings
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import Text, Value, string
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import texts
from prefixlint.readers.python.library.constants import folded, from_data
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_LONGEST_SUBJECT = 64
_MAX_REPEATS = 4
_MAX_OPTIONALS = 16
_REPEATED_GROUP = regex(r"\)[*+{]")  # The shape that can take exponential time.
_FLAGS = {"I": re.I, "IGNORECASE": re.I}


def compiled(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        pattern, flags = call.args[:1], call.args[1:]
        as_function = use._replace(args=(*pattern, *use.args, *flags), keywords=call.keywords)
        return apply(name, m, as_function)

    return Handle("pattern", {}, call.place, act)


def apply(name: str, m: Machine, call: Call) -> Value:
    if name == "sub" and len(call.args) > 2:
        return m.each(call.args[2], partial(_substituted, m, call))
    if name not in ("match", "search", "fullmatch") or len(call.args) < 2:
        return derived(m, call.args, call.place)
    return m.each(texts.spread(call.args[1]), partial(_match, m, name, call))


def _substituted(m: Machine, call: Call, subject: Value) -> Value:
    """Substitution in a long prompt tidies it, and leaves it much as it was."""
    is_prompt = isinstance(subject, Text) and Contents(subject).characters > _LONGEST_SUBJECT
    if is_prompt and string(call.args[1]) is not None:
        return subject
    return derived(m, [*call.args[:2], subject], call.place, modelled=True)


def _match(m: Machine, name: str, call: Call, subject: Value) -> Value:
    pattern, text, flag = string(call.args[0]), string(subject), call.argument(2, "flags")
    flags = _FLAGS.get(getattr(flag, "name", "")) if flag else re.NOFLAG
    undecided = derived(m, [subject], call.place)
    if pattern is None or text is None or flags is None or len(text) > _LONGEST_SUBJECT:
        return undecided
    if _may_be_slow(pattern):
        return undecided
    try:
        with warnings.catch_warnings(action="ignore"):
            found = getattr(re, name)(pattern, text, flags)
    except (re.error, RecursionError, OverflowError):
        return undecided

    def act(m: Machine, _: Handle, method: str, use: Call) -> Value | None:
        if method == "groups":
            return from_data(m, found.groups(), use.place)
        if method in ("group", "__getitem__"):
            return folded(m, found.group, list(use.args), use.place)
        return None

    return Handle("match", {}, call.place, act) if found else NONE


def _may_be_slow(pattern: str) -> bool:
    has_many = sum(map(pattern.count, "*+{")) > _MAX_REPEATS or pattern.count("?") > _MAX_OPTIONALS
    return has_many or _REPEATED_GROUP.search(pattern) is not None
