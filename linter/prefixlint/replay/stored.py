"""The sizes of the caches that a log's requests have stored under a name."""

from prefixlint.model.values import string
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.readers.logs.files import Logged
from prefixlint.replay.bounded import Bounded

_REMEMBERED = 100_000


class StoredCaches:
    def __init__(self) -> None:
        self._tokens: Bounded[str, int] = Bounded(_REMEMBERED)

    def note(self, logged: Logged, tokens: int) -> None:
        if logged.request.api.stores_cache and (name := logged.envelope.reply.id):
            self._tokens.put(name.rpartition("/")[2], tokens)

    def tokens_for(self, logged: Logged) -> int:
        """Of one that was made before the log begins, only the recorded usage tells the size."""
        name, usage = string(logged.request.body.get(STORED_CACHE)), logged.envelope.usage
        if not name:
            return 0
        return self._tokens.get(name.rpartition("/")[2]) or (usage.cached_tokens if usage else 0)
