"""Places as a CI system knows them: from the top of the repository, in the file as it is stored."""

import os
from pathlib import Path

from prefixlint.model.finding import Finding
from prefixlint.model.source import Span
from prefixlint.project.discovery import is_root
from prefixlint.project.fingerprints import digest, fingerprint_of
from prefixlint.reports.display import Location, cell_line, relative

_CHECKOUT_VARIABLES = ("GITHUB_WORKSPACE", "CI_PROJECT_DIR")


class Repository:
    def __init__(self) -> None:
        self._tops: dict[Path, Path] = {}

    def locate(self, span: Span) -> Location:
        """In a notebook, a line of code is part of a JSON string, so it has no useful columns."""
        path = span.source.path
        top, target = self._top_of(path).resolve(), path.resolve()
        # GitHub cannot show a finding in a link.
        inside = target.is_relative_to(top)
        shown = relative(target, top) if inside else relative(path, self._top_of(path))
        if span.source.cell_lines:
            first, last = (cell_line(span.source, end.line) for end in (span.first, span.last))
            return Location(shown, first.file_line, 1, last.file_line, 1, first.cell)
        return Location(shown, *span.first, *span.last)

    def fingerprint(self, finding: Finding) -> str:
        """Unique in the repository, although two of its projects may have files of one name."""
        path = finding.span.source.path
        return digest(relative(path, self._top_of(path)), fingerprint_of(finding))

    def _top_of(self, path: Path) -> Path:
        if path.parent not in self._tops:
            self._tops[path.parent] = _top_above(path)
        return self._tops[path.parent]


def _top_above(path: Path) -> Path:
    # The working folder's repository comes first, because a submodule has a .git of its own.
    here = [folder for folder in (Path.cwd(), *Path.cwd().parents) if folder in path.parents]
    tops = [
        *(folder for folder in (*here, *path.parents) if (folder / ".git").exists()),
        *(Path(os.environ[name]) for name in _CHECKOUT_VARIABLES if os.environ.get(name)),
        *filter(is_root, here),
    ]
    return next(filter(path.is_relative_to, tops), Path.cwd())
