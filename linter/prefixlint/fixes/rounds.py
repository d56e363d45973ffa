"""Applies fixes round by round, and checks the result of each: `--fix` and `--diff`."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from prefixlint.fixes.catalog import fix_for
from prefixlint.fixes.drafts import Draft, Drafts
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.patch import patch_of, withheld
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.splicing import RefusedError
from prefixlint.fixes.writing import replace_file
from prefixlint.model.finding import Finding, Severity
from prefixlint.project.report import Report
from prefixlint.project.workspace import Workspace
from prefixlint.reports.display import Mask, locate, relative
from prefixlint.reports.excerpts import withheld_files

MAX_ROUNDS = 100

Change = tuple[int, int, str]


class FixOutcome(NamedTuple):
    report: Report  # What remains.
    fixed: int
    diff: str
    problems: list[str]


class _Step(NamedTuple):
    finding: Finding
    edits: list[Edit]
    draft: Draft  # The one that it is counted for.


def run_fixes(
    check: Callable[[], Report], workspace: Workspace, unsafe: bool, diff: bool
) -> FixOutcome:
    """Fixes are made and checked in memory, so each file is written once, or not at all."""
    run = _Run(check, workspace, unsafe)
    try:
        run.fix()
        patch = run.patch() if diff else ""
        done = list(run.drafts) if diff else run.write()
    finally:
        run.drafts.release()
    report = run.report if done == list(run.drafts) else check()
    problems = [run.mask(problem) for problem in dict.fromkeys(run.problems)]
    return FixOutcome(report, sum(draft.fixed for draft in done), patch, problems)


class _Run:
    def __init__(self, check: Callable[[], Report], workspace: Workspace, unsafe: bool) -> None:
        self._check = check
        self._workspace = workspace
        self._unsafe = unsafe
        self._dropped: set[tuple[str, ...]] = set()
        self.report = check()
        self.mask = Mask(self.report.private)
        self.drafts = Drafts(workspace, self.report.checked)
        self.problems: list[str] = []

    def fix(self) -> None:
        rounds = 0
        while steps := self._next_steps():
            if rounds == MAX_ROUNDS:
                self.problems.append(f"stopped after {MAX_ROUNDS} rounds of fixes; run it again")
                return
            # Halving finds the fix that is at fault. The others come back in a later round.
            while (cause := self._take(steps)) and len(steps) > 1:
                steps = steps[: len(steps) // 2]
            if cause:
                finding = steps[0].finding
                self._dropped.add(finding.identity)
                self.problems.append(f"{locate(finding.span).short()}: not fixed: {cause}")
            else:
                rounds += 1

    def _next_steps(self) -> list[_Step]:
        """Those that can be made together. A fix that touches another waits for the next round."""
        scope, steps = Scope(self.report, self._workspace), []
        taken: defaultdict[Draft, list[Change]] = defaultdict(list)
        for finding in self.report.findings:
            if finding.identity in self._dropped:
                continue
            fix = fix_for(finding, scope, self._unsafe)
            if fix is None or (changes := self._changes(fix)) is None:
                continue
            # Two fixes may share an edit, as they do an import.
            fresh = [
                (edit, draft, change)
                for edit, (draft, change) in zip(fix.edits, changes, strict=True)
                if not _is_taken(taken[draft], change)
            ]
            if not any(_collides(taken[draft], change) for _, draft, change in fresh):
                for _, draft, change in fresh:
                    insort(taken[draft], change)
                steps.append(_Step(finding, [edit for edit, _, _ in fresh], changes[0][0]))
        return steps

    def _changes(self, fix: Fix) -> list[tuple[Draft, Change]] | None:
        changes = []
        for span, text in fix.edits:
            try:
                changes.append((self.drafts.of(span.source), (span.start, span.end, text)))
            except RefusedError as error:
                self._refuse(span.source.path, error)
                return None
        return changes

    def _take(self, steps: list[_Step]) -> str | None:
        """Applies the fixes to the drafts, or says why not."""
        try:
            contents = self.drafts.edited(edit for step in steps for edit in step.edits)
        except RefusedError as error:
            return str(error)
        earlier = self.drafts.hold(contents)
        report = self._check()
        if added := _errors(report.findings) - _errors(self.report.findings):
            self.drafts.hold(earlier)
            return f"the result would have a new `{min(added)}` error"
        for step in steps:
            step.draft.fixed += 1
        self.report = report
        return None

    def patch(self) -> str:
        texts = []
        logs = withheld_files(self.report)
        for draft in self.drafts:
            if logs.isdisjoint(draft.names):
                patch = patch_of(draft.path, draft.original, draft.data, self.mask)
            else:
                patch = withheld(draft.path, self.mask)
            texts.append(patch.text)
            if patch.flaw:
                name = relative(draft.path)
                self.problems.append(f"{name}: its diff cannot be applied: {patch.flaw}; use --fix")
        return "".join(texts)

    def write(self) -> list[Draft]:
        written = []
        for draft in self.drafts:
            try:
                replace_file(draft.path, draft.original, draft.data)
            except RefusedError as error:
                self._refuse(draft.names[0], error)
            else:
                written.append(draft)
        return written

    def _refuse(self, path: Path, error: RefusedError) -> None:
        self.problems.append(f"{relative(path)}: not fixed: {error}")


def _errors(findings: Iterable[Finding]) -> Counter[str]:
    return Counter(finding.rule for finding in findings if finding.severity is Severity.ERROR)


def _is_taken(taken: list[Change], change: Change) -> bool:
    index = bisect_left(taken, change)
    return taken[index : index + 1] == [change]


def _collides(taken: list[Change], change: Change) -> bool:
    index = bisect_left(taken, change)
    neighbours = taken[max(index - 1, 0) : index + 1]
    return any(start <= change[1] and change[0] <= end for start, end, _ in neighbours)
