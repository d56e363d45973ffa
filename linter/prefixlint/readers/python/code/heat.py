"""How much a statement looks as if it builds or sends a prompt."""

from __future__ import annotations

import ast
from collections.abc import Sequence, Set
from enum import IntEnum

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.readers.python.code import signs

_NOT_TEXT = regex(
    r"(?:^|_)(?:MAX|MIN|LIMIT|CHARS|LEN|LENGTH|TOKENS|TIMEOUT|SECONDS|SIZE|DIR|PATH|RE|KEY)(?:_|$)"
)
_TURNS = frozenset({"messages", "history", "chat_history"})
_LITERALS = (ast.Constant, ast.JoinedStr)
_JOINING_METHODS = signs.FILLING_METHODS | {"join", "replace"}


class Heat(IntEnum):
    NONE = 0
    FAINT = 1  # It makes an object that is named like a turn, as widgets and events are too.
    WARM = 2  # It may be part of a request, if the function makes a call that looks like a send.
    HOT = 3


def own_name(node: ast.expr) -> str:
    """Of a variable or an attribute. Any other expression has none."""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def heat_of(
    statement: ast.stmt,
    nodes: Sequence[ast.AST],
    reads: Set[str],
    writes: Set[str],
    in_builder: bool,
) -> Heat:
    """`nodes` are the statement's calls, dicts, joins, longer strings and notable attributes.

    `in_builder` says that the function's name is that of a prompt.
    """
    heat = Heat.NONE
    joins = isinstance(statement, ast.AugAssign)
    size = 0
    names: list[str] = []
    for node in nodes:
        if type(node) is ast.Call:
            heat = max(heat, _heat_of_call(node, names))
            joins |= getattr(node.func, "attr", "") in _JOINING_METHODS
        elif type(node) is ast.Constant:
            size += len(str(node.value))
        elif type(node) is ast.Attribute:
            names.append(node.attr)
            if node.attr in signs.SDK_METHODS and own_name(node.value) in signs.SDK_RESOURCES:
                return Heat.HOT
        elif type(node) is ast.Dict:
            heat = max(heat, _heat_of_dict(node))
        else:
            joins = True
    if not joins or heat is Heat.HOT:
        return heat
    returns_a_prompt = in_builder and isinstance(statement, ast.Return)
    targets = {"prompt"} if returns_a_prompt else writes
    return max(heat, _heat_of_text(nodes, size, [*names, *reads], targets))


def _heat_of_text(nodes: Sequence[ast.AST], size: int, reads: list[str], writes: Set[str]) -> Heat:
    """A join, with so many characters of longer literals and these names in it."""
    uses_constant = any(map(names_a_text, reads))
    if not size and not uses_constant:
        return Heat.WARM if signs.PROMPT_NAME.search(" ".join(writes)) else Heat.NONE
    if signs.PROMPT_NAME.search(" ".join([*reads, *writes])):
        is_system = "system" in "".join(writes).lower()
        substantial = size >= signs.LONG_TEXT or uses_constant or (is_system and size > 0)
        return Heat.HOT if substantial else Heat.WARM
    if size >= signs.LONG_TEXT:
        speaks = signs.SPEAKS_TO_A_MODEL.search("\n".join(map(_opening, nodes)).lower())
        return Heat.HOT if speaks else Heat.WARM
    return Heat.NONE


def _opening(node: ast.AST) -> str:
    """A literal, or the one that a join begins with, which may be as short as "You are a"."""
    match node:
        case ast.JoinedStr(values=[first, *_]) | ast.BinOp(left=first):
            node = first
    return str(node.value) if isinstance(node, ast.Constant) else ""


def names_a_text(name: str) -> bool:
    """Whether it is that of a constant, and not of a limit, a path or the like."""
    return name.isupper() and not _NOT_TEXT.search(name)


def _heat_of_call(call: ast.Call, names: list[str]) -> Heat:
    name = own_name(call.func)
    if name in signs.FRAMEWORK_CALLS:
        return Heat.HOT
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
    if receiver and name in signs.FILLING_METHODS and not isinstance(receiver, _LITERALS):
        return Heat.HOT if name != "format" or _names_a_template(receiver) else Heat.WARM
    if receiver and name in signs.AGENT_METHODS and signs.AGENT_NAME.search(own_name(receiver)):
        return Heat.HOT
    by_name = Heat.FAINT if name.endswith("Message") else Heat.NONE
    if not call.keywords:
        return by_name
    keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
    names += keywords
    if not signs.CACHE_KEYS.isdisjoint(keywords) or _is_system(keywords.get("role")):
        return Heat.HOT
    starts_a_chat = "system_prompt" in keywords and not _TURNS.isdisjoint(keywords)
    if starts_a_chat or _loads_a_template(call, name, keywords):
        return Heat.HOT
    shaped = "role" in keywords or not signs.REQUEST_KEYWORDS.isdisjoint(keywords)
    return Heat.WARM if shaped else by_name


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


def _heat_of_dict(node: ast.Dict) -> Heat:
    entries = {
        key.value: value
        for key, value in zip(node.keys, node.values, strict=True)
        if isinstance(key, ast.Constant)
    }
    is_body = (
        "model" in entries and ("messages" in entries or "input" in entries) and "id" not in entries
    )
    if is_body or _is_system(entries.get("role")) or not signs.CACHE_KEYS.isdisjoint(entries):
        return Heat.HOT
    return Heat.WARM if "role" in entries else Heat.NONE


def _is_system(role: ast.expr | None) -> bool:
    if isinstance(role, ast.Constant):
        return role.value in SYSTEM_ROLES
    return role is not None and own_name(role).lower() in SYSTEM_ROLES
