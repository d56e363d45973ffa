"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout

PRIVACY = "privacy"
UNREADABLE_FILE = "unreadable-file"
UNUSED_SUPPRESSION = "unused-suppression"


class Rule(NamedTuple):
    name: str
    category: str
    level: Severity
    page: str  # Markdown, opening with a one-line summary.
    check: Callable[[Layout], Iterable[Finding]] | None
    check_group: Callable[[Group], Iterable[Finding]] | None

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]
