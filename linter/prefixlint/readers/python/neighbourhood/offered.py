"""What a module defines that another file's request may hold, or pass through."""

import ast
import re

from prefixlint.model.patterns import regex
from prefixlint.readers.python.callers import modules_using
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.signs import LOADER_NAME, SENDING_NAME
from prefixlint.readers.python.code.steps import callee_name
from prefixlint.readers.python.neighbourhood.users import Name, name_of

MATERIAL_NAME = regex(r"prompt|template|instruction|system|tool|messages|cache", re.IGNORECASE)
# Signatures are read as text, since a parse could report an error that a whole run does not.
_SIGNATURE = regex(r"(?s)\((?P<parameters>.*?)\) *(?:->(?P<returns>[^:]+))?:")
_PROMPT_PARAMETER = regex(r"prompt|template|instructions|system|messages|msgs")
_TEXT_TYPE = regex(
    r"\W*(?:\w+\.)?(?:optional\W+)?(?:str|list|dict|set|sequence|date)", re.IGNORECASE
)
_LONG_STATEMENT = 300  # Characters.


def material(module: Module) -> list[Name]:
    """The functions and globals that look like parts of a prompt."""
    functions = (f for f in module.functions if f.looks_hot or MATERIAL_NAME.search(f.name))
    held = (name for name in module.writers if _holds_material(module, name))
    return [*map(name_of, functions), *(Name(name, module.path) for name in held)]


def wrappers(index: Index, module: Module) -> list[Name]:
    """The functions that send or fill whatever prompt they get, and the globals that have them."""
    names = [name_of(function) for function in module.functions if _is_wrapper(function)]
    for owner in dict.fromkeys(name.owner for name in names if name.owner):
        for user in modules_using(index, owner, module.path):
            names += (Name(name, user.path) for name in user.writers if _is_a(owner, user, name))
    return names


def bases(module: Module) -> list[Name]:
    """The classes with methods that the requests of a subclass may go through."""
    return [
        Name(cls.name, module.path)
        for cls in module.classes
        if any(method.mentions_requests for method in cls.methods.values())
    ]


def helpers(module: Module) -> list[Name]:
    """The functions whose result may go straight into a prompt, whatever their names."""
    return [name_of(function) for function in module.functions if _gives_out_text(function)]


def _holds_material(module: Module, name: str) -> bool:
    assignments = [
        node
        for node in module.writers[name]
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
    ]
    source = module.source
    size = sum(
        source.offset((node.end_lineno or 0) + 1) - source.offset(node.lineno)
        for node in assignments
    )
    return bool(assignments) and (size >= _LONG_STATEMENT or bool(MATERIAL_NAME.search(name)))


def _is_a(cls: str, module: Module, name: str) -> bool:
    values = (getattr(node, "value", None) for node in module.writers[name])
    return any(isinstance(value, ast.Call) and callee_name(value) == cls for value in values)


def _is_wrapper(function: Function) -> bool:
    name = function.name
    if LOADER_NAME.search(name):
        return True
    is_sender = function.looks_hot or SENDING_NAME.search(name)
    signature = _SIGNATURE.search(function.text) if is_sender else None
    return bool(signature and _PROMPT_PARAMETER.search(signature["parameters"]))


def _gives_out_text(function: Function) -> bool:
    if function.keeps_books or "return " not in function.text:
        return False
    if function.name.startswith("_") and not function.mentions_requests:
        return False
    signature = _SIGNATURE.search(function.text)
    return not signature or not signature["returns"] or bool(_TEXT_TYPE.match(signature["returns"]))
