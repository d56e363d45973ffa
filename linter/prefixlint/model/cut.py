"""A place where a bound on the work stopped the analysis."""

from typing import NamedTuple

from prefixlint.model.source import Span


class Cut(NamedTuple):
    span: Span
    reason: str
