"""Finds in recorded traffic the stored caches that are made again for each call."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from prefixlint.model.request import Request
from prefixlint.model.values import Lifetime, Unknown, string
from prefixlint.providers.parameters import SINGLE_USE, STORED_CACHE
from prefixlint.providers.rendering import canonical

_CONTENT = ("model", "tools", "system", "messages")


def mark_single_use(made: Mapping[str, Request], requests: Sequence[Request]) -> None:
    """`made` has the requests that stored a cache, by the name that it got."""
    users: defaultdict[str, list[Request]] = defaultdict(list)
    for request in requests:
        users[string(request.body.get(STORED_CACHE)) or ""].append(request)
    alike: defaultdict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for name, maker in made.items():
        alike[maker.test, *(canonical(maker.body.get(key)) for key in _CONTENT)].append(name)
    for names in alike.values():
        if len(names) > 1 and all(len(users[name]) == 1 for name in names):
            again = Unknown(made[names[1]].place, Lifetime.CALL)
            users[names[1]][0].body.entries[SINGLE_USE] = again
