"""Sets the findings that a project has accepted apart from the new ones."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.project.baseline_file import Entry, read_entries, write_entries
from prefixlint.project.config import LEVELS
from prefixlint.project.discovery import absolute
from prefixlint.project.report import Report
from prefixlint.project.workspace import Workspace

if TYPE_CHECKING:
    from prefixlint.model.finding import Finding


class Update(NamedTuple):
    file: Path
    total: int
    added: int
    removed: int


class Baselines:
    """The baseline of each project in a workspace, or the one `given` for all of them."""

    def __init__(self, workspace: Workspace, given: Path | None = None) -> None:
        self._workspace = workspace
        self._given = absolute(given) if given else None

    def files(self) -> list[Path]:
        configured = {project.config.baseline for project in self._workspace.projects}
        return [self._given] if self._given else sorted(filter(None, configured))

    def only_new(self, report: Report, files: Iterable[Path] | None = None) -> Report:
        known = set()
        for file in self.files() if files is None else files:
            accepted = read_entries(file)
            paths = {_path_of(entry, file) for entry in accepted}
            for finding in _matched(self._entries(report, file, paths), accepted):
                known.add(_key_within_a_run(finding))
        new = [f for f in report.findings if _key_within_a_run(f) not in known]
        return report._replace(findings=new)

    def update(self, report: Report, named: Sequence[Path]) -> list[Update]:
        """Accepts the report's findings, and drops the entries that this run shows to be gone."""
        # All are read first, so that a corrupt one leaves every one of them as it is.
        stored = {file: read_entries(file) if file.exists() else [] for file in self.files()}
        folders = [absolute(path) for path in named if path.is_dir()]
        reported = set(map(_key_within_a_run, report.findings))
        updates = []
        for file, before in stored.items():
            found = self._entries(report, file, {f.span.source.path for f in report.findings})
            settled = set(self._settled(before, file, report, folders))
            kept = [entry for entry in before if entry not in settled]
            known = _matched(found, kept)
            new = {
                f: entry
                for f, entry in found.items()
                if f not in known and _key_within_a_run(f) in reported
            }
            now = kept + list(new.values())
            write_entries(file, now)
            gone = [entry for entry in before if entry in settled]
            same = len(_matched(new, gone))
            updates.append(Update(file, len(now), len(new) - same, len(gone) - same))
        return updates

    def _entries(self, report: Report, file: Path, paths: set[Path]) -> dict[Finding, Entry]:
        """Every finding in those of `paths` where the report has any, as `file` would hold it."""
        paths = paths & {finding.span.source.path for finding in report.findings}
        if not self._given:
            paths = {p for p in paths if self._workspace.project_of(p).config.baseline == file}
        if not paths:
            return {}
        from prefixlint.model.rule import UNREADABLE_FILE
        from prefixlint.project.anchors import anchor_of, size_around

        # A finding that was reached through its caller may have look-alikes out of this run's
        # sight. They are counted too, so that the outcome is that of a whole run.
        unnamed = paths.difference(report.checked)
        findings = [f for f in report.findings if f.span.source.path not in unnamed]
        if unnamed:
            in_sight = self._workspace.check(sorted(unnamed)).findings
            either = {_key_within_a_run(f): f for f in (*report.findings, *in_sight)}
            findings += (f for f in either.values() if f.span.source.path in unnamed)
        return {
            f: Entry(
                _stored_path(f.span.source.path, file),
                f.rule,
                anchor_of(f),
                str(f.severity),
                size_around(f),
                _origin_of(f, file),
            )
            for f in findings
            # Accepting an unreadable file would make a run clean on code that it never saw.
            if f.span.source.path in paths and f.rule != UNREADABLE_FILE
        }

    def _settled(
        self, entries: Iterable[Entry], file: Path, report: Report, folders: Sequence[Path]
    ) -> Iterator[Entry]:
        """The entries whose findings this run would have reported, if they still exist."""
        from prefixlint.model.rule import UNREADABLE_FILE, UNUSED_SUPPRESSION

        if any(finding.rule == UNREADABLE_FILE for finding in report.findings):
            return  # The broken file may be the link to a finding in any other.
        checked = set(report.checked)
        for entry in entries:
            path = _path_of(entry, file)
            if path in checked:
                project = self._workspace.project_of(path)
                whole = any(map(project.root.is_relative_to, folders))
                has_run = whole or entry.rule != UNUSED_SUPPRESSION
                if has_run and project.config.enables(entry.rule):
                    yield entry
            elif not os.path.lexists(path) and any(map(path.is_relative_to, folders)):
                yield entry


def _key_within_a_run(finding: Finding) -> Hashable:
    """The same in two checks of the same files."""
    return finding.rule, finding.span, finding.cause, finding.origin, finding.private_kind


def _origin_of(finding: Finding, file: Path) -> str:
    from prefixlint.project.anchors import origin_anchor_of

    if finding.origin is None:
        return ""
    path = _stored_path(finding.origin.source.path, file)
    return ": ".join(filter(None, (path, origin_anchor_of(finding))))


def _stored_path(path: Path, file: Path) -> str:
    return Path(os.path.relpath(path, file.parent)).as_posix()


def _path_of(entry: Entry, file: Path) -> Path:
    return absolute(file.parent / entry.path)


def _matched(found: dict[Finding, Entry], accepted: Iterable[Entry]) -> set[Finding]:
    """Each entry covers one finding with its path, rule, anchor and origin, at its level or below.

    An entry without an origin covers one of any origin, once the others have had their turn.
    """
    unused = Counter(accepted)
    unknown = {finding: entry._replace(origin="") for finding, entry in found.items()}
    matched: set[Finding] = set()
    for entries in (found, unknown):
        waiting = {finding: entry for finding, entry in entries.items() if finding not in matched}
        matched.update(_claim(waiting, unused))
    return matched


def _claim(found: dict[Finding, Entry], unused: Counter[Entry]) -> Iterator[Finding]:
    """Takes the entries that it uses out of `unused`."""
    changed = []
    for finding, entry in found.items():
        if unused[entry]:
            unused[entry] -= 1
            yield finding
        else:
            changed.append(finding)
    spare: defaultdict[Hashable, list[Entry]] = defaultdict(list)
    for entry in sorted(unused.elements(), key=_mildness, reverse=True):
        spare[entry.key, entry.origin].append(entry)
    for finding in sorted(changed, key=lambda finding: -finding.severity):
        entry = found[finding]
        alike = spare[entry.key, entry.origin]
        if alike and _mildness(alike[-1]) <= _mildness(entry):
            unused[alike.pop()] -= 1
            yield finding


def _mildness(entry: Entry) -> int:
    return LEVELS.index(entry.level)
