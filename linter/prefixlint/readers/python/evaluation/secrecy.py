"""Turns a literal that is read through a credential's name into a secret that is never shown."""

from __future__ import annotations

import ast
from dataclasses import replace

from prefixlint.model.secrets import is_opaque, may_name_secret, secret_field, written_secret
from prefixlint.model.values import (
    Choice,
    Const,
    Fields,
    Items,
    Lifetime,
    Sensitive,
    Text,
    Traits,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation.merging import map_leaves

_MAY_BE_WRITTEN = (Text, Choice, Const)
_GETTERS = ("get_", "read_", "load_", "fetch_", "default_")


def concealed(value: Value, name: str) -> Value:
    """As an unknown it stays secret through every encoding, and no report has its text."""
    if type(value) in (Items, Fields) and name[-1:] in ("s", "S") and secret_field(name[:-1]):
        return with_members_concealed(value, name[:-1])
    if type(value) not in _MAY_BE_WRITTEN or not may_name_secret(name):
        return value
    return map_leaves(value, lambda each: _concealed(each, name))


def with_members_concealed(value: Value, name: str = "") -> Value:
    """Only the random-looking ones, since a collection may as well hold samples or a format."""

    def member(each: Value, key: str = "") -> Value:
        label = name or key
        is_secret = secret_field(label) and is_opaque(string(each) or "")
        return _concealed(each, label) if is_secret else each

    if type(value) is Items:
        items = tuple(map(member, value.items))
        return value if items == value.items else replace(value, items=items)
    if type(value) is Fields:
        entries = {key: member(each, key) for key, each in value.entries.items()}
        return value if entries == value.entries else replace(value, entries=entries)
    return value


def returned_by(value: Value, callee: ast.expr) -> Value:
    """`get_password()` returns the credential, where `explain_password()` only speaks of it."""
    if type(value) not in _MAY_BE_WRITTEN:
        return value
    name: str = getattr(callee, "attr", None) or getattr(callee, "id", "")
    return concealed(value, name) if name.lstrip("_").startswith(_GETTERS) else value


def _concealed(value: Value, name: str) -> Value:
    is_number = isinstance(value, Const) and type(value.value) is int and value.value > 999
    text = str(value.value) if isinstance(value, Const) and is_number else string(value)
    if not text or not (kind := written_secret(name, text)):
        return value
    traits = Traits(secret=Sensitive(kind, value.place, text), length=len(text), declared=True)
    return Unknown(value.place, Lifetime.CONSTANT, name=name, traits=traits, key=hash(text))
