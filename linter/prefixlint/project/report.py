"""The outcome of a run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from prefixlint.model.cut import Cut
    from prefixlint.model.finding import Finding
    from prefixlint.model.layout import Layout
    from prefixlint.model.source import Span


class Coverage(NamedTuple):
    """What is understood of one place that sends requests."""

    span: Span
    knows_prompt: bool
    knows_model: bool
    model_name: str | None = None  # A name that is written there and means nothing to us.


class Report(NamedTuple):
    findings: Sequence[Finding] = ()  # By path and position.
    checked: Sequence[Path] = ()  # The files that were asked for, relevant or not.
    layouts: Sequence[Layout] = ()  # Their requests: one for each path through the code.
    coverage: Sequence[Coverage] = ()
    private: frozenset[str] = frozenset()  # To be masked, even where its finding is not shown.
    cuts: Sequence[Cut] = ()
    excerpts: bool = False  # Whether the text of logs may be shown.

    @property
    def unknown_prompts(self) -> int:
        return sum(not site.knows_prompt for site in self.coverage)

    @property
    def unknown_models(self) -> int:
        return sum(not site.knows_model for site in self.coverage)
