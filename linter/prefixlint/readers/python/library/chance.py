"""Uuids and random values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Items, Lifetime, Run, Unknown, Value
from prefixlint.readers.python.evaluation.objects import NONE, Call
from prefixlint.readers.python.evaluation.unknowns import altered, born, opaque, with_traits
from prefixlint.readers.python.library import lists
from prefixlint.readers.python.library.constants import as_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_UUIDS = (
    *("uuid.uuid1", "uuid.uuid4", "uuid.uuid6", "uuid.uuid7", "shortuuid.uuid"),
    *("ulid.ULID", "ulid.new", "nanoid.generate"),
)
_RANDOM = (
    *("random.random", "random.uniform", "random.getrandbits", "random.choices", "os.urandom"),
    *("secrets.token_hex", "secrets.token_urlsafe", "secrets.token_bytes", "secrets.choice"),
    *("tempfile.mkdtemp", "tempfile.mktemp", "tempfile.TemporaryDirectory"),
)
_NUMBERS = ("random.randint", "random.randrange", "secrets.randbelow")
_MAX_SHARDS = 64  # Each of so few values comes round again while its cache entry lives.


def bucketed(value: Unknown, buckets: object) -> Unknown:
    """A random value or a digest that is reduced to one of a few, such as the shards of a key."""
    few = isinstance(buckets, int) and buckets <= _MAX_SHARDS
    if few and (value.cause in (Cause.UUID, Cause.RANDOM) or value.traits.digest):
        return altered(value, lifetime=min(value.lifetime, Lifetime.UNKNOWN), cause=Cause.OPAQUE)
    return value


def _generated(cause: Cause, m: Machine, call: Call) -> Unknown:
    """One that only stands in for a missing id starts a session."""
    tests = m.assumptions[m.frame.first_assumption :][-1:]
    missing = any(
        not holds and test.subject.name.lower().endswith(("id", "key")) for test, holds in tests
    )
    made = born(m, call.place, cause, Lifetime.SESSION if missing else Lifetime.CALL)
    return with_traits(made, settled=True) if missing else made


def _number(m: Machine, call: Call) -> Value:
    upper = as_data(m, call.args[:2][-1]) if call.args else None
    return bucketed(_generated(Cause.RANDOM, m, call), upper)


def _choice(m: Machine, call: Call) -> Value:
    options = m.view(call.argument(0) or NONE)
    if isinstance(options, Items) and not any(isinstance(item, Run) for item in options.items):
        picked = lists.any_member(m, options, opaque(m, call.place), call.place)
        if not isinstance(picked, Unknown):
            return picked
    return born(m, call.place, Cause.RANDOM)


FUNCTIONS: dict[str, Callable[[Machine, Call], Value]] = {
    **dict.fromkeys(_UUIDS, partial(_generated, Cause.UUID)),
    **dict.fromkeys(_RANDOM, partial(_generated, Cause.RANDOM)),
    **dict.fromkeys(_NUMBERS, _number),
    "random.choice": _choice,
}
