"""The rules: one to a file, named after it, in a folder for its category.

A rule's file has its page as the docstring, its `LEVEL`, and `check(layout)`,
`check_group(group)` or both.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prefixlint.model.rule import Rule

CATEGORIES = ("prefix", "tools", "breakpoints", "options", "privacy", "run")


@cache
def rule_names() -> dict[str, str]:
    """Each rule's category, found without importing it."""
    return {
        file.stem.replace("_", "-"): category
        for category in CATEGORIES
        for file in sorted((Path(__file__).parent / category).glob("[!_]*.py"))
    }


@cache
def load_rules() -> list[Rule]:
    from prefixlint.model.rule import Rule

    rules = []
    for name, category in rule_names().items():
        module = import_module(f"{__name__}.{category}.{name.replace('-', '_')}")
        checks = (getattr(module, hook, None) for hook in ("check", "check_group"))
        rules.append(Rule(name, category, module.LEVEL, (module.__doc__ or "").strip(), *checks))
    return rules
