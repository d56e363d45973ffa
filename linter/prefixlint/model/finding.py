"""What a rule reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import Place, Span

if TYPE_CHECKING:
    from prefixlint.model.layout import Layout


class Severity(IntEnum):
    NOTE = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()


class Impact(Enum):
    """What a finding has to do with a move to another model."""

    REFUSED = "refused"
    COSTLIER = "costlier"
    EXISTING = "existing"


class Related(NamedTuple):
    span: Span
    label: str
    is_origin: bool = False  # The value at fault is born here.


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
    private_kind: str = ""  # Such as "a password", for one that flows here from its origin.
    quote: str = ""  # What it would say with a log's own text. Only `--excerpts` shows it.
    # Findings of one rule with the same cause and origin are one. By default, the span.
    cause: str = ""
    subject: str = ""  # Those of one rule about the same prompt or list of tools are one too.
    mended_at: Place | None = None  # And so are those that one edit there mends.
    between_runs: bool = False  # Only another run, user or machine would share what is lost.
    per_job: bool = False  # And so would this run, if it does several jobs.
    doubt: str = ""  # What is not shown. In a whole application it then often does not hold.
    otherwise: Finding | None = None  # What to report if this one becomes a note.
    too_short: bool = False  # A note for that reason, which a view with less in sight lacks.
    # It is left out if a finding of this rule is at its place, or at its first related one.
    yields_to: str = ""
    peer: Layout | None = None  # The request that it was compared with.
    layout: Layout | None = None
    # The run fills in the rest.
    rule: str = ""
    source: Span | None = None  # For a finding in a log, the code that wrote or sent it.
    impact: Impact | None = None  # With `--migrate-to`.
    identity: tuple[str, ...] = ()  # Survives edits around it.
    paths: set[Path] = field(default_factory=set)  # Naming any of these selects the finding.

    @property
    def origin(self) -> Span | None:
        return next((related.span for related in self.related if related.is_origin), None)
