"""Queries that read a conversation's turns from a database."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import Cause, Const, Items, Text, Unknown, Value
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.objects import Call, Phase
from prefixlint.readers.python.evaluation.unknowns import born, opaque, with_traits
from prefixlint.readers.python.library import texts

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_READS_TURNS = regex(
    r"(?is)\s*select\b(?=(?:(?!\bfrom\b).)*\brole\b).*?\b(?:content|message|text)\b.*?\bfrom\b"
)
_SEARCHES = regex(r"(?i)\b(?:i?like|match|join|group by|offset)\b")
_NEWEST = regex(r"(?i)\bdesc\s+limit\s+(\S+)")


def call(m: Machine, cursor: Unknown, name: str, call: Call) -> Value | None:
    """The rows are the result of the query, and then of the cursor's `fetchall`."""
    if name == "fetchall":
        return cursor if histories.is_history(cursor) else m.once.get((cursor.key, _turns))
    if name not in ("execute", "execute_fetchall", "fetch"):
        return None
    if rows := _turns(m, call):
        m.once[cursor.key, _turns] = rows
    else:
        m.once.pop((cursor.key, _turns), None)
    return rows


def _turns(m: Machine, call: Call) -> Value | None:
    written = call.argument(0)
    query = texts.Flat(written).string if isinstance(written, Text) else ""
    if not written or not _READS_TURNS.match(query) or _SEARCHES.search(query):
        return None
    rows = with_traits(born(m, call.place, Cause.HISTORY), indirect=True)
    newest = _NEWEST.search(query)
    if not newest or m.phase is not Phase.CALL:  # What is restored once grows from there.
        return rows
    limit = _limit(m, newest[1], call)
    return histories.edited(m, rows, histories.window(m, limit, written.place))


def _limit(m: Machine, written: str, call: Call) -> Value:
    """A placeholder at the end of a query is filled by its last parameter."""
    if digits := re.match(r"\d+", written):
        return Const(int(digits[0]), call.place)
    given = m.view(call.args[-1])
    return given.items[-1] if isinstance(given, Items) and given.items else opaque(m, call.place)
