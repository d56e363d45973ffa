"""Rule pages as files, so that a diagnostic's link works offline and fits this release."""

from pathlib import Path

from prefixlint.project.workspace import Rulebook
from prefixlint.reports.rule_pages import rule_page


class Pages:
    def __init__(self, rulebook: Rulebook, folder: Path) -> None:
        self._rulebook = rulebook
        self._folder = folder

    def uri(self, name: str) -> str | None:
        file = self._folder / f"{name}.md"
        try:
            if not file.exists():
                rule = next(rule for rule in self._rulebook.load() if rule.name == name)
                file.write_text(f"{rule_page(rule)}\n", encoding="utf-8")
        except OSError:  # Temporary files are swept away under a long session.
            return None
        return file.as_uri()
