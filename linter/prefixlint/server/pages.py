"""Rule pages as files, so that a diagnostic's link works offline and fits this release."""

import os
from importlib.metadata import version
from pathlib import Path

from prefixlint.project.workspace import Rulebook
from prefixlint.reports.rule_pages import rule_page


class Pages:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._uris: dict[str, str | None] = {}

    def uri(self, name: str) -> str | None:
        if name not in self._uris:
            self._uris[name] = self._write(name)
        return self._uris[name]

    def _write(self, name: str) -> str | None:
        rule = next(rule for rule in self._rulebook.load() if rule.name == name)
        try:
            # Editors often kill their servers, so a temporary folder would be left every time.
            cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
            file = cache / "prefixlint" / version("prefixlint") / f"{name}.md"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{rule_page(rule)}\n", encoding="utf-8")
        except (OSError, RuntimeError):  # There is no home to write in, and a link is optional.
            return None
        return file.as_uri()
