"""Puts back the turns that the vendor stores for `previous_response_id` and `conversation`."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from prefixlint.model.request import STORED_TURN_KEYS, Request
from prefixlint.model.source import Place, UnreadableError
from prefixlint.model.values import Fields, Items, Value, field, plain, string, text_of
from prefixlint.providers.layout import members_of
from prefixlint.providers.parameters import KEY
from prefixlint.readers.logs.files import Logged
from prefixlint.readers.syntax.data_places import Nowhere
from prefixlint.readers.syntax.json_values import to_value
from prefixlint.replay.bounded import Bounded
from prefixlint.replay.notices import Notice

_REMEMBERED_BYTES = 60_000_000
_BYTES_PER_CHARACTER = 4  # A line is kept as text and as values.
_BYTES_PER_TURN = 2000

Turns = tuple[Value, ...]


class Resumed(NamedTuple):
    request: Request
    inherited: int = 0  # How many of its input items the log's line does not hold.
    notice: Notice | None = None
    stored: int = 0  # The tokens of the stored cache that it names.


class Threads:
    def __init__(self) -> None:
        self._stored: Bounded[tuple[str | None, ...], Turns] = Bounded(_REMEMBERED_BYTES)

    def resume(self, logged: Logged) -> Resumed:
        """The request with all its turns. It is also stored, for those that continue it."""
        request = logged.request
        if not request.api.has_items:
            return Resumed(request)
        body = request.body
        previous = string(body.get("previous_response_id"))
        conversation = string(field(body, "conversation", "id") or body.get("conversation"))
        unnamed = ("latest", request.test, string(body.get("model")), string(body.get(KEY)))
        earlier, notice = self._earlier(previous, conversation, unnamed, body.place)
        own = members_of(body.get("input"))
        if conversation or plain(body.get("store")) is not False:
            response_id = logged.envelope.reply.id
            name = ("response", response_id) if response_id else unnamed
            turns = (*earlier, *own, *_reply(logged))
            size = _BYTES_PER_CHARACTER * logged.characters + _BYTES_PER_TURN * (len(own) + 1)
            self._stored.put(("conversation", conversation) if conversation else name, turns, size)
        if not previous and not conversation:
            return Resumed(request)
        entries = {key: value for key, value in body.entries.items() if key not in STORED_TURN_KEYS}
        entries["input"] = Items((*earlier, *own), body.place)
        return Resumed(replace(request, body=replace(body, entries=entries)), len(earlier), notice)

    def _earlier(
        self,
        previous: str | None,
        conversation: str | None,
        unnamed: tuple[str | None, ...],
        place: Place,
    ) -> tuple[Turns, Notice | None]:
        if conversation:
            return self._stored.get(("conversation", conversation)) or (), None
        if not previous:
            return (), None
        if turns := self._stored.get(("response", previous)):
            return turns, None
        if turns := self._stored.get(unnamed):
            self._stored.put(("response", previous), turns, _BYTES_PER_TURN)
            return turns, Notice.GUESSED_THREAD
        return (_stand_in(previous, place),), Notice.UNSEEN_THREAD


def _reply(logged: Logged) -> Turns:
    place = logged.request.place
    if isinstance(output := logged.envelope.reply.output, list):
        with suppress(UnreadableError):
            return members_of(to_value(output, Nowhere(logged.origin.path)))
    return (_stand_in("reply", place),)


def _stand_in(text: str, place: Place) -> Fields:
    return Fields({"role": text_of("assistant", place), "content": text_of(text, place)}, {}, place)
