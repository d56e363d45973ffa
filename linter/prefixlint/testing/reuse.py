"""Sends a test's requests through the simulated cache, and says which one first misses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from prefixlint.cli.shared import rulebook
from prefixlint.model.layout import Layout
from prefixlint.model.values import string
from prefixlint.project.analysis import catalog_of
from prefixlint.project.discovery import is_root
from prefixlint.project.tracing.authors import Authors
from prefixlint.project.workspace import Project, Workspace
from prefixlint.providers.comparison import compare, turns_of
from prefixlint.providers.layout import lay_out
from prefixlint.providers.transcript import Transcript
from prefixlint.readers.logs.files import Logged, read_entries
from prefixlint.replay.cache import Cache, Outcome
from prefixlint.replay.differences import first_difference
from prefixlint.replay.misses import Miss, consequence, explain
from prefixlint.replay.prompt import Destination, prompt_of
from prefixlint.replay.recent import Sent
from prefixlint.replay.sections import miss_title
from prefixlint.replay.threads import Threads
from prefixlint.replay.wording import Wording, masked_name, show_miss
from prefixlint.reports.display import locate, printable
from prefixlint.testing.bodies import body_of, were_overwritten


class _Step(NamedTuple):
    sent: Sent
    layout: Layout
    outcome: Outcome


class _UnfitError(Exception):
    """A body of which nothing can be predicted."""


def complaint_about(bodies: Sequence[object], excerpts: bool) -> str:
    """Empty if all is well."""
    if len(bodies) < 2:
        return f"reuse takes two requests or more, one in each argument, and got {len(bodies)}"
    if were_overwritten(bodies):
        return (
            "the requests hold one and the same list of turns, which shows only its last state; "
            "have the mock keep `copy.deepcopy(kwargs)` of each call"
        )
    project = Workspace(rulebook()).project_of(Path())
    try:
        steps = list(_steps(bodies, project))
    except _UnfitError as error:
        return printable(str(error))
    for number, (earlier, later) in enumerate(pairwise(steps), 1):
        if miss := _miss(earlier, later):
            size = f"{later.outcome.read:,} of its {later.sent.prompt.tokens:,} tokens"
            opening = f"request {number + 1} would not read what request {number} wrote"
            lines = [f"{opening}: it reads {size}", *_details(miss, project, excerpts)]
            return "\n  ".join(map(printable, lines))
    return ""


def _steps(bodies: Sequence[object], project: Project) -> Iterator[_Step]:
    catalog, cache, threads = catalog_of(project.config), Cache(), Threads()
    for item in read_entries(map(body_of, bodies), Path("request")):
        subject = f"request {item.origin.line}"
        if not isinstance(item, Logged):
            raise _UnfitError(f"{subject} is not the body of a request to a chat model")
        name = string(item.request.body.get("model"))
        if (model := catalog.model_of(item.request)) is None:
            raise _UnfitError(
                f"{subject}: say under `deployments` which model `{masked_name(name)}` is"
                if name
                else f"{subject} names no model; set `model` in the configuration"
            )
        resumed = threads.resume(item)
        layout = lay_out(resumed.request, model)
        prompt = prompt_of(layout, model, Destination(name or model.name), resumed.inherited)
        yield _Step(Sent(item.origin, prompt), layout, cache.send(prompt, 0, item.origin))


def _miss(earlier: _Step, later: _Step) -> Miss | None:
    """A conversation's next step must read all. Another question need not read the last one."""
    before, prompt, read = earlier.sent.prompt, later.sent.prompt, later.outcome.read
    if miss := explain(prompt, later.outcome, earlier.sent):
        return miss
    stored = max((point.tokens for point in before.writes), default=0)
    if read and (read >= stored or not _continues(earlier.layout, later.layout)):
        return None
    if not stored:
        detail = f"nothing is stored of a prefix under {before.minimum:,} tokens, or unmarked"
        return Miss("below_minimum", detail, 0)
    if difference := first_difference(before, prompt):
        return Miss(difference.reason, consequence(difference), stored - read, None, difference)
    return Miss("no_breakpoint", "it does not look where the earlier one wrote", stored - read)


def _continues(earlier: Layout, later: Layout) -> bool:
    before, after = turns_of(earlier), turns_of(later)
    has_grown = 0 < len(before) < len(after) and before[0] == after[0]
    return has_grown or compare(Transcript(earlier), Transcript(later), "")[0].continues


def _details(miss: Miss, project: Project, excerpts: bool) -> Iterator[str]:
    shown = show_miss(miss, excerpts)
    at = "" if shown.offset is None else f", character {shown.offset + 1:,}"
    yield f"{miss_title(shown)}{at}: {shown.detail}"
    if shown.change:
        yield f"the difference: {shown.change}"
    if excerpts and miss.difference:
        yield from (f"- {shown.was}", f"+ {shown.now}")
    authors = Authors(project.files).locate if is_root(project.root) else None
    if source := Wording(locate=authors).source(miss, ()):
        yield f"{source.verb} at {locate(source.span).short()}"
