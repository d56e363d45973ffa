"""What a rule reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import Span

if TYPE_CHECKING:
    from prefixlint.model.layout import Layout


class Severity(IntEnum):
    NOTE = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()


class Related(NamedTuple):
    span: Span
    label: str


@dataclass(slots=True, eq=False)
class Finding:
    """Texts may quote the user's code, so every report masks and escapes them."""

    severity: Severity
    message: str
    span: Span
    help: str
    label: str = ""
    related: tuple[Related, ...] = ()
    stranded_tokens: int | None = None
    private: tuple[str, ...] = ()  # Values that no report may repeat.
    cause: str = ""  # Findings of one rule with the same cause are one. By default, the span.
    peer: Layout | None = None  # The request that it was compared with.
    layout: Layout | None = None
    # The run fills in the rest.
    rule: str = ""
    source: Span | None = None  # For a finding in a log, the code that wrote or sent it.
    identity: tuple[str, ...] = ()  # Survives edits around it.
    paths: set[Path] = field(default_factory=set)  # Naming any of these selects the finding.
