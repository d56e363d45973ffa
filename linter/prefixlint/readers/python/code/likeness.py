"""How much a statement looks as if it builds or sends a prompt."""

from __future__ import annotations

import ast
from collections.abc import Sequence, Set
from enum import IntEnum

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.readers.python.code import signs
from prefixlint.readers.python.frameworks import adapters

_NOT_TEXT = regex(
    r"(?:^|_)(?:MAX|MIN|LIMIT|CHARS|LEN|LENGTH|TOKENS|TIMEOUT|SECONDS|SIZE|DIR|PATH|RE|KEY)(?:_|$)"
)
_TURNS = frozenset({"messages", "history", "chat_history"})
_SYSTEM_KEYWORDS = ("instructions", "system_prompt")
_LITERALS = (ast.Constant, ast.JoinedStr)
_JOINING_METHODS = signs.FILLING_METHODS | {"join", "replace"}


class Likeness(IntEnum):
    NONE = 0
    FAINT = 1  # It makes an object that is named like a turn, as widgets and events are too.
    PARTIAL = 2  # It may be part of a request, if the function makes a call that looks like a send.
    PROMPT = 3
    SEND = 4


def own_name(node: ast.expr) -> str:
    """Of a variable or an attribute. Any other expression has none."""
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def likeness_of(
    statement: ast.stmt,
    nodes: Sequence[ast.expr],
    reads: Set[str],
    writes: Set[str],
    in_builder: bool,
) -> Likeness:
    """`in_builder` says that the function's name is that of a prompt."""
    found = Likeness.NONE
    joins = isinstance(statement, ast.AugAssign)
    size = 0
    names: list[str] = []
    for node in nodes:
        if type(node) is ast.Attribute:
            if adapters.is_send(own_name(node.value), node.attr):
                return Likeness.SEND
            names += filter(str.isupper, (node.attr, own_name(node.value)))
        elif type(node) is ast.Call:
            found = max(found, _of_call(node, names))
            joins |= own_name(node.func) in _JOINING_METHODS
        elif type(node) is ast.Constant:
            text = str(node.value)
            size += len(text) if len(text) >= signs.SOME_TEXT else 0
            if "/" in text and adapters.is_endpoint(text):
                found = max(found, Likeness.PROMPT)
        elif type(node) is ast.Dict:
            found = max(found, _of_dict(node))
        elif type(node) is ast.Subscript:
            if getattr(node.slice, "value", None) in (*signs.CACHE_KEYS, *MARKER_KEYS):
                found = max(found, Likeness.PROMPT)
        else:
            joins |= isinstance(node, (ast.JoinedStr, ast.BinOp))
    if not joins or found >= Likeness.PROMPT:
        return found
    returns_a_prompt = in_builder and isinstance(statement, ast.Return)
    targets = {"prompt"} if returns_a_prompt else writes
    return max(found, _of_text(nodes, size, [*names, *reads], targets))


def _of_text(nodes: Sequence[ast.AST], size: int, reads: list[str], writes: Set[str]) -> Likeness:
    """A join, with so many characters of longer literals and these names in it."""
    uses_constant = any(name.isupper() and not _NOT_TEXT.search(name) for name in reads)
    if not size and not uses_constant:
        written = " ".join(writes)
        named = Likeness.PROMPT if "system" in written.lower() else Likeness.PARTIAL
        return named if signs.PROMPT_NAME.search(written) else Likeness.NONE
    if signs.PROMPT_NAME.search(" ".join([*reads, *writes])):
        is_system = "system" in "".join(writes).lower()
        substantial = size >= signs.LONG_TEXT or uses_constant or (is_system and size > 0)
        return Likeness.PROMPT if substantial else Likeness.PARTIAL
    if size >= signs.LONG_TEXT:
        speaks = signs.SPEAKS_TO_A_MODEL.search("\n".join(map(_opening, nodes)).lower())
        return Likeness.PROMPT if speaks else Likeness.PARTIAL
    return Likeness.NONE


def _opening(node: ast.AST) -> str:
    """A literal, or the one that a join begins with, which may be as short as "You are a"."""
    match node:
        case ast.JoinedStr(values=[first, *_]) | ast.BinOp(left=first):
            node = first
    return str(node.value) if isinstance(node, ast.Constant) else ""


def _of_call(call: ast.Call, names: list[str]) -> Likeness:
    name = own_name(call.func)
    if name in adapters.declared().calls:
        return Likeness.PROMPT
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
    if receiver and name in signs.FILLING_METHODS and not isinstance(receiver, _LITERALS):
        is_template = name != "format" or _names_a_template(receiver)
        return Likeness.PROMPT if is_template else Likeness.PARTIAL
    if receiver and name in signs.AGENT_METHODS and signs.AGENT_NAME.search(own_name(receiver)):
        return Likeness.PROMPT
    if name[:1].isupper() and len(call.args) > 1 and _is_system(call.args[0]):
        return Likeness.PROMPT
    by_name = Likeness.FAINT if name.endswith("Message") else Likeness.NONE
    if not call.keywords:
        return by_name
    keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
    names += keywords
    if not signs.CACHE_KEYS.isdisjoint(keywords) or _is_system(keywords.get("role")):
        return Likeness.PROMPT
    starts_a_chat = "system_prompt" in keywords and not _TURNS.isdisjoint(keywords)
    instructs = any(type(keywords.get(each)) is ast.JoinedStr for each in _SYSTEM_KEYWORDS)
    if starts_a_chat or instructs or _loads_a_template(call, name, keywords):
        return Likeness.PROMPT
    shaped = "role" in keywords or not signs.REQUEST_KEYWORDS.isdisjoint(keywords)
    return Likeness.PARTIAL if shaped else by_name


def _names_a_template(node: ast.expr) -> bool:
    compound = isinstance(node, ast.Call | ast.Subscript | ast.IfExp)
    name = ast.unparse(node) if compound else own_name(node)
    return name.isupper() or "templ" in name.lower() or bool(signs.PROMPT_NAME.search(name))


def _loads_a_template(call: ast.Call, name: str, keywords: dict[str, ast.expr]) -> bool:
    if not signs.LOADER_NAME.search(name):
        return False
    naming = (*call.args[:1], keywords.get("template"), keywords.get("name"))
    named_by_text = any(isinstance(arg, ast.Constant) for arg in naming)
    return named_by_text or "template" in keywords or "template" in name or "load" in name


def _of_dict(node: ast.Dict) -> Likeness:
    entries = {
        key.value: value
        for key, value in zip(node.keys, node.values, strict=True)
        if isinstance(key, ast.Constant)
    }
    is_body = (
        "model" in entries and ("messages" in entries or "input" in entries) and "id" not in entries
    )
    if is_body or _is_system(entries.get("role")) or not signs.CACHE_KEYS.isdisjoint(entries):
        return Likeness.PROMPT
    return Likeness.PARTIAL if "role" in entries else Likeness.NONE


def _is_system(role: ast.expr | None) -> bool:
    if isinstance(role, ast.Constant):
        return role.value in SYSTEM_ROLES
    return isinstance(role, ast.Attribute) and role.attr.lower() in SYSTEM_ROLES
