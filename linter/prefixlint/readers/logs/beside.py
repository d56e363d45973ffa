"""The parts of a request that a log keeps outside of its body."""

from collections.abc import Iterator, Sequence

from prefixlint.providers.settings import BEARS_ON_CACHE, MOVED
from prefixlint.readers.logs.entries import Flaw
from prefixlint.readers.logs.nodes import Json, Node, decoded, listing, mapping

_HOLDERS = frozenset(
    {"model_parameters", "modelParameters", "model_params", "model_kwargs", "optional_params"}
    | {"invocation_params", "invocation_parameters", "extra_body", "kwargs", "options"}
    | {"parameters", "params"}
)
# Beside a body, these names more likely mean something else.
_AMBIGUOUS = frozenset({"input", "messages", "prompt", "conversation", "model"})
_TEXTS = frozenset({"system", "instructions"})
_LISTS = frozenset({"tools", "functions", "tooldefinitions", "toolschemas", "history"})
_SYSTEM_TEXTS = ("systemprompt", "systeminstruction", "systemmessage")
_SETTINGS = frozenset({"responseformat", "toolchoice", "reasoningeffort", "cachecontrol"})
_NOT_SENT = frozenset({"response", "result", "output", "usage", "error", "headers", "caller"})
_DEEPEST = 3
_SHORTEST_SYSTEM_TEXT = 40  # A shorter `system` names a service or a vendor.


def fields_beside(body: Node, around: Sequence[Node]) -> dict[str, Node]:
    """The fields that bear on the cache, which the body lacks and the line has."""
    holders = [*around, *(inner for node in (*around, body) for inner in _holders(node))]
    return {
        key: holder.at(key) if key in _TEXTS else holder.at(key).decoded()
        for holder in holders
        if holder.data is not body.data
        for key, value in holder.data.items()
        if key in BEARS_ON_CACHE and body.data.get(key) is None and _is_field(key, value)
    }


def _is_field(key: str, value: object) -> bool:
    if key in ("text", "reasoning", "thinking"):  # Or they are the answer's.
        return isinstance(value, dict)
    if key in ("tools", "functions"):
        return any(isinstance(tool, dict) for tool in listing(decoded(value)))
    if key == "system" and isinstance(value, str):
        return " " in value
    return value is not None and key not in _AMBIGUOUS


def _holders(node: Node, depth: int = 2) -> Iterator[Node]:
    for key in sorted(node.data.keys() & _HOLDERS) if depth else ():
        if isinstance((holder := node.at(key).decoded()).data, dict):
            yield holder
            yield from _holders(holder, depth - 1)


def unread_part(body: Node, around: Sequence[Node], read: Json) -> Flaw | None:
    """A part of the request in a place or under a name that is not read."""
    inner = {id(node.data) for node in (*around, body)}
    for node in (*around, body):
        others = {key: value for key, value in node.data.items() if id(value) not in inner}
        if name := next(_unread(others, read, "", _DEEPEST), None):
            cause = (
                f"`{name}` is a part of the request that is not read there; move it into the body"
            )
            return Flaw(cause, node.place)
    return None


def _unread(holder: Json, read: Json, path: str, depth: int) -> Iterator[str]:
    for key, value in holder.items():
        if not value or key in _NOT_SENT or (key in BEARS_ON_CACHE and key in read):
            continue
        if key in MOVED and read.get(key) is value and (key != "config" or "contents" in read):
            continue
        if key == "metadata" and key in read:  # The API's own, which no model sees.
            value = {name: part for name, part in mapping(value).items() if listing(part)}
        if _is_part(key.replace("_", "").lower(), value):
            yield f"{path}{key}"
        elif depth and key.isidentifier() and isinstance(value, dict):
            yield from _unread(value, read, f"{path}{key}.", depth - 1)


def _is_part(name: str, value: object) -> bool:
    if name in _LISTS:
        return any(isinstance(member, dict) for member in listing(decoded(value)))
    if name in _TEXTS:
        return isinstance(value, str) and len(value) >= _SHORTEST_SYSTEM_TEXT
    if name.startswith("promptcache"):
        return name.endswith(("key", "options", "retention"))
    return name in _SETTINGS or name.removesuffix("s") in _SYSTEM_TEXTS
