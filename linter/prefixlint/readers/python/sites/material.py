"""Tells prompts from other values."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.values import GENERATED, Choice, Fields, Hole, Items, Run, Text, Value, string
from prefixlint.readers.python.code.signs import SPEAKS_TO_A_MODEL
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.objects import Handle, Instance
from prefixlint.readers.python.library import texts
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_WORTH_FOLLOWING = 80  # Characters.
_LONG_TEMPLATE = 300
_SYSTEM_TEMPLATE = 40
_PROMPT_NAME = re.compile(r"prompt|system_?(?:message|msg|instruction)|llm", re.IGNORECASE)
_SYSTEM_NAME = re.compile(r"sys(?:tem)?(?![a-z])|instructions|persona", re.IGNORECASE)
_MARKUP = r"<!doctype|<html|<\?xml|<div|<table|<style|<svg"
_CODE = r"#!|import \w|from \w+ import|\(?(?:async )?function\b"
_SQL = r"(?:select|insert into|update|create (?:table|index|or)|alter table|with \w+ as) "
_MAIL = r"(?:dear|hi|hello) |subject:"
_OTHER_LANGUAGE = re.compile(rf"\A\s*(?:{_MARKUP}|{_CODE}|{_SQL}|{_MAIL})")


def carries_prompt(m: Machine, value: Value, depth: int = 0) -> bool:
    """Whether a value is worth following into a call, to see where it is sent."""
    for leaf in leaves(value):
        contents = m.view(leaf)
        if isinstance(contents, Text):
            changing = any(
                isinstance(part, Choice)
                or (isinstance(part, Hole) and part.value.cause in GENERATED)
                for part in contents.parts
            )
            if texts.length(contents) >= _WORTH_FOLLOWING // (4 if changing else 1):
                return True
        elif isinstance(contents, Items) and is_message_list(m, contents):
            return True
        elif isinstance(contents, Instance | Fields) and depth < 2:
            given = (
                contents.arguments.values
                if isinstance(contents, Instance) and contents.arguments
                else []
            )
            if any(
                carries_prompt(m, inner, depth + 1)
                for inner in (*given, *contents.entries.values())
            ):
                return True
        elif (isinstance(contents, Handle) and contents.kind == "agent") or (
            histories.is_edited(contents)
        ):
            return True
    return False


def is_message_list(m: Machine, value: Value) -> bool:
    for leaf in leaves(value):
        contents = m.view(leaf)
        for item in flattened(contents.items) if isinstance(contents, Items) else ():
            if histories.is_history(item) or any(
                histories.is_message(m, shown)
                for shown in (flattened(item.items) if isinstance(item, Run) else [item])
            ):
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
    role = "system" if _SYSTEM_NAME.search(name) else "user"
    named = bool(_PROMPT_NAME.search(name))
    if not contents.unknowns or contents.characters < (
        _SYSTEM_TEMPLATE if named and role == "system" else _LONG_TEMPLATE
    ):
        return None
    text = "".join(literal.text for literal in contents.literals[:200])[:4000].lower()
    if _OTHER_LANGUAGE.search(text):
        return None
    home = max(contents.literals, key=lambda literal: len(literal.text)).place.source.path
    filed_as_prompt = (
        "prompt" in f"{home.parent.name}/{home.name}".lower() and home.suffix != ".py"
    ) or home.stem.lower().endswith(("prompt", "prompts"))
    if named or filed_as_prompt or SPEAKS_TO_A_MODEL.search(text):
        return "system" if _SYSTEM_NAME.search(home.stem) else role
    return None
