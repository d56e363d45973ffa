"""Tells prompts from other values."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.model.values import GENERATED, Choice, Fields, Hole, Items, Text, Value, string
from prefixlint.readers.python.code.signs import SPEAKS_TO_A_MODEL
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.objects import Handle, Instance
from prefixlint.readers.python.library import texts
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

# These five count characters.
_WORTH_FOLLOWING = 80
_WORTH_FOLLOWING_IF_CHANGING = 20
_LONG_TEMPLATE = 300
_SYSTEM_TEMPLATE = 40
_SEARCHED_CHARACTERS = 4000
_SEARCHED_LITERALS = 200
_MAX_NESTING = 2  # Of the objects and mappings that a prompt is looked for in.
_PROMPT_NAME = regex(r"prompt|system_?(?:message|msg|instruction)|llm", re.IGNORECASE)
SYSTEM_NAME = regex(r"sys(?:tem)?(?![a-z])|instructions|persona", re.IGNORECASE)
_MARKUP = r"<!doctype|<html|<\?xml|<div|<table|<style|<svg"
_CODE = r"#!|import \w|from \w+ import|\(?(?:async )?function\b"
_SQL = r"(?:select|insert into|update|create (?:table|index|or)|alter table|with \w+ as) "
_MAIL = r"(?:dear|hi|hello) |subject:"
_OTHER_LANGUAGE = regex(rf"\A\s*(?:{_MARKUP}|{_CODE}|{_SQL}|{_MAIL})")


def carries_prompt(m: Machine, value: Value, depth: int = 0) -> bool:
    """Whether a value is worth following into a call, to see where it is sent."""
    for leaf in leaves(value):
        contents = m.view(leaf)
        if isinstance(contents, Text):
            found = _is_worth_following(contents)
        elif isinstance(contents, Items):
            found = is_message_list(m, contents)
        elif isinstance(contents, Fields):
            found = depth < _MAX_NESTING and _holds_prompt(m, contents, depth)
        elif isinstance(contents, Handle):
            found = contents.kind == "agent"
        else:
            found = histories.is_edited(contents)
        if found:
            return True
    return False


def _is_worth_following(text: Text) -> bool:
    changing = any(
        isinstance(part, Choice) or (isinstance(part, Hole) and part.value.cause in GENERATED)
        for part in text.parts
    )
    size = Contents(text).characters if changing else texts.length(text)
    return size >= (_WORTH_FOLLOWING_IF_CHANGING if changing else _WORTH_FOLLOWING)


def _holds_prompt(m: Machine, holder: Fields, depth: int) -> bool:
    given = holder.arguments.values if isinstance(holder, Instance) and holder.arguments else []
    is_body = {"model", "messages"} <= holder.entries.keys()
    return is_body or any(
        carries_prompt(m, inner, depth + 1) for inner in (*given, *holder.entries.values())
    )


def is_message_list(m: Machine, value: Value) -> bool:
    for leaf in leaves(value):
        contents = m.view(leaf)
        for item in flattened(contents.items) if isinstance(contents, Items) else ():
            if histories.is_history(item) or histories.shows_message(m, item):
                return True
    return False


def has_system_message(m: Machine, value: Value) -> bool:
    lists = (contents for contents in map(m.view, leaves(value)) if isinstance(contents, Items))
    messages = (
        leaf
        for each in lists
        for item in flattened(each.items)
        for leaf in leaves(item)
        if histories.is_message(m, leaf)
    )
    return any(
        string(m.attribute(message, "role", value.place)) in SYSTEM_ROLES for message in messages
    )


def template_role(contents: Contents, name: str) -> str | None:
    """The role in which a filled text is sent, if there is evidence that it is a prompt at all."""
    role = "system" if SYSTEM_NAME.search(name) else "user"
    named = bool(_PROMPT_NAME.search(name))
    shortest = _SYSTEM_TEMPLATE if named and role == "system" else _LONG_TEMPLATE
    if shortest == _SYSTEM_TEMPLATE and any(each.cause in GENERATED for each in contents.unknowns):
        shortest = 0
    if role == "system" and any(each.traits.unordered for each in contents.unknowns):
        named, shortest = True, 0
    if not contents.unknowns or contents.characters < shortest or not contents.literals:
        return None
    opening = "".join(literal.text for literal in contents.literals[:_SEARCHED_LITERALS])
    text = opening[:_SEARCHED_CHARACTERS].lower()
    if _OTHER_LANGUAGE.search(text):
        return None
    home = max(contents.literals, key=lambda literal: len(literal.text)).place.source.path
    if named or _is_prompt_file(home) or SPEAKS_TO_A_MODEL.search(text):
        return "system" if SYSTEM_NAME.search(home.stem) else role
    return None


def _is_prompt_file(path: Path) -> bool:
    if path.stem.lower().endswith(("prompt", "prompts")):
        return True
    return path.suffix != ".py" and "prompt" in f"{path.parent.name}/{path.name}".lower()
