"""What a report says about a move to another model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from prefixlint.model.finding import Finding, Impact
from prefixlint.project.migration.names import Naming
from prefixlint.project.report import Report
from prefixlint.reports.display import Mask, counted, locate, printable

_HEADINGS = {
    Impact.REFUSED: "Will be refused by {}",
    Impact.COSTLIER: "Will cost more on {}",
    Impact.EXISTING: "Wrong already",
}


class Reach(NamedTuple):
    """Numbers of requests, counted as the summary of `check` counts them."""

    requests: int
    unknown_model: int  # Today.
    guarded: int  # Behind a test of the model that could not be decided.


class Move(NamedTuple):
    target: str
    namings: Sequence[Naming]

    def sections(self, report: Report) -> Iterator[tuple[str, Sequence[Finding]]]:
        for impact, heading in _HEADINGS.items():
            findings = [finding for finding in report.findings if finding.impact is impact]
            yield printable(heading.format(self.target)), findings

    def with_headings(self, report: Report) -> Report:
        """For the formats in which each finding stands alone."""
        headed = [
            replace(finding, message=f"{heading}: {finding.message}")
            for heading, findings in self.sections(report)
            for finding in findings
        ]
        return report._replace(findings=headed)

    @staticmethod
    def reach(report: Report) -> Reach:
        moved = [layout.request for layout in report.layouts if layout.request.migration]
        unknown = [each for each in moved if each.migration and each.migration.old is None]
        guarded = [each for each in moved if each.model_guarded]
        sites = ({each.place.span() for each in kind} for kind in (moved, unknown, guarded))
        return Reach(*map(len, sites))

    def conclusion(self, report: Report) -> Iterator[str]:
        reach, mask = self.reach(report), Mask(report.private)
        if self.namings:
            yield "Change the model's name yourself, in these places:"
        for naming in self.namings:
            yield f"  {locate(naming.span)}: {printable(mask(_named(naming)))}"
        if reach.unknown_model:
            yield (
                f"Today's model is unknown for {counted(reach.unknown_model, 'request')}, so what "
                "is listed as new there may be wrong already. --model says which one to assume."
            )
        if reach.guarded:
            yield (
                "The rules that need the model passed over paths of "
                f"{counted(reach.guarded, 'request')}, behind a test of the model that could not "
                "be decided. Review those by hand."
            )
        impacts = Counter(finding.impact for finding in report.findings)
        yield (
            f"Moving {counted(reach.requests, 'request')} to {printable(self.target)} brings "
            f"{counted(impacts[Impact.REFUSED], 'refusal')} and "
            f"{counted(impacts[Impact.COSTLIER], 'new cost')}, besides "
            f"{counted(impacts[Impact.EXISTING], 'finding')} of today."
        )


def _named(naming: Naming) -> str:
    if naming.name is not None:
        return naming.name
    source = f"`{naming.variable}`" if naming.variable else "a name"
    return f"{source}, which is only known at run time"
