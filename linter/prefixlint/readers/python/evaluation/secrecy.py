"""Turns a literal that is read through a credential's name into a secret that is never shown."""

from __future__ import annotations

import ast

from prefixlint.model.secrets import may_name_secret, written_secret
from prefixlint.model.values import (
    Choice,
    Const,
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
    if type(value) not in _MAY_BE_WRITTEN or not may_name_secret(name):
        return value
    return map_leaves(value, lambda each: _concealed(each, name))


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
