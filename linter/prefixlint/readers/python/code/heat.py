"""How much a statement looks as if it builds or sends a prompt."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence, Set
from enum import IntEnum

from prefixlint.readers.python.code import signs

_NOT_TEXT = re.compile(
    r"(?:^|_)(?:MAX|MIN|LIMIT|CHARS|LEN|LENGTH|TOKENS|TIMEOUT|SECONDS|SIZE|DIR|PATH|RE|KEY)(?:_|$)"
)
_TURNS = frozenset({"messages", "history", "chat_history"})
_JOINING_METHODS = signs.FILLING_METHODS | {"join", "replace"}


class Heat(IntEnum):
    NONE = 0
    WARM = 1  # It may be part of a request, if the function makes a call that looks like a send.
    HOT = 2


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
    texts: list[str] = []
    names: list[str] = []
    for node in nodes:
        if type(node) is ast.Call:
            heat = max(heat, _heat_of_call(node, names))
            joins |= getattr(node.func, "attr", "") in _JOINING_METHODS
        elif type(node) is ast.Constant:
            texts.append(str(node.value))
        elif type(node) is ast.Attribute:
            names.append(node.attr)
            if node.attr in signs.SDK_METHODS and _last_name(node.value) in signs.SDK_RESOURCES:
                return Heat.HOT
        elif type(node) is ast.Dict:
            heat = max(heat, _heat_of_dict(node))
        else:
            joins = True
    if not joins or heat is Heat.HOT:
        return heat
    returns_a_prompt = in_builder and isinstance(statement, ast.Return)
    targets = {"prompt"} if returns_a_prompt else writes
    return max(heat, _heat_of_text(texts, [*names, *reads], targets))


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _heat_of_text(texts: list[str], reads: list[str], writes: Set[str]) -> Heat:
    """A join, with these literals and names in it."""
    size = sum(map(len, texts))
    uses_constant = any(name.isupper() and not _NOT_TEXT.search(name) for name in reads)
    if not size and not uses_constant:
        return Heat.WARM if signs.PROMPT_NAME.search(" ".join(writes)) else Heat.NONE
    if signs.PROMPT_NAME.search(" ".join([*reads, *writes])):
        is_system = "system" in "".join(writes).lower()
        substantial = size >= signs.LONG_TEXT or uses_constant or (is_system and size > 0)
        return Heat.HOT if substantial else Heat.WARM
    if size >= signs.LONG_TEXT:
        speaks = signs.SPEAKS_TO_A_MODEL.search(" ".join(texts).lower())
        return Heat.HOT if speaks else Heat.WARM
    return Heat.NONE


def _heat_of_call(call: ast.Call, names: list[str]) -> Heat:
    name = _last_name(call.func)
    if name in signs.FRAMEWORK_CALLS:
        return Heat.HOT
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
    if (
        name in signs.FILLING_METHODS
        and receiver
        and not isinstance(receiver, ast.Constant | ast.JoinedStr)
    ):
        template = (
            ast.unparse(receiver)
            if isinstance(receiver, ast.Call | ast.Subscript | ast.IfExp)
            else _last_name(receiver)
        )
        named = (
            template.isupper() or "templ" in template.lower() or signs.PROMPT_NAME.search(template)
        )
        return Heat.HOT if named or name != "format" else Heat.WARM
    if (
        name in ("run", "stream", "iter")
        and receiver
        and signs.AGENT_NAME.search(_last_name(receiver))
    ):
        return Heat.HOT
    if not call.keywords:
        return Heat.WARM if name.endswith("Message") else Heat.NONE
    keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
    names += keywords
    if not signs.CACHE_KEYS.isdisjoint(keywords) or _is_system(keywords.get("role")):
        return Heat.HOT
    named_by_text = any(
        isinstance(arg, ast.Constant)
        for arg in (*call.args[:1], keywords.get("template"), keywords.get("name"))
    )
    if (
        signs.LOADER_NAME.search(name)
        and (named_by_text or "template" in keywords or "template" in name or "load" in name)
    ) or ("system_prompt" in keywords and _TURNS & keywords.keys()):
        return Heat.HOT
    shaped = (
        "role" in keywords
        or name.endswith("Message")
        or not signs.REQUEST_KEYWORDS.isdisjoint(keywords)
    )
    return Heat.WARM if shaped else Heat.NONE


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
        return role.value in signs.SYSTEM_ROLES
    return role is not None and _last_name(role).lower() in signs.SYSTEM_ROLES
