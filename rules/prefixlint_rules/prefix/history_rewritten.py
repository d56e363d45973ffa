"""Earlier turns of a conversation change between one request and the next.

## What it finds

A window that slides on every turn, an earlier turn that is edited or removed, a turn that is sent
in one form and stored in another, and a system message that is stored and put in front again.

## Why it costs

A conversation is cheap only while each request extends the one before. Once an early turn changes,
everything after it is billed in full, and a window that slides does this on every call.

## Bad

```python
class Chat:
    def __init__(self):
        self.turns = []

    def ask(self, question):
        self.turns.append({"role": "user", "content": question})
        return client.responses.create(model="gpt-5.4", input=self.turns[-40:])
```

## Good

```python
class Chat:
    def __init__(self):
        self.turns = []

    def ask(self, question):
        self.turns.append({"role": "user", "content": question})
        if len(self.turns) > 80:
            self.turns = self.turns[-40:]
        return client.responses.create(model="gpt-5.4", input=self.turns)
```

## Limits

Trimming in blocks is right. Moved markers, and a string sent as one block, change nothing. A
window of fewer than four messages is taken for the context of a one-off question, which has no
history to reuse; so is one of four or five, unless the code is seen to extend that history. A
history that passes through a file or an ORM is followed only by its name. A SQL query is read if
it selects a role and a text, and is a window if it ends in `DESC LIMIT`.

It is a note where a window without tools stays under the minimum, at 120 tokens a turn, and where a
marker in an earlier turn leaves the history uncached on purpose. A function that is named as a
compaction is judged only by its callers, which show how often it runs. Of two windows on one
history, the narrower is reported, with the other as a related place.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator
from itertools import groupby, takewhile

from prefixlint.model.changes import describe_change
from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Difference, Group, Pair
from prefixlint.model.layout import Layout, Zone, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.values import Cause, Edit, Edited, Lifetime
from prefixlint.providers.comparison import turns_of
from prefixlint.providers.reuse import ahead_of_history, history_follows
from prefixlint.providers.threads import thread_of
from prefixlint_rules.doubts import doubt_of_edit
from prefixlint_rules.evidence import stays_short
from prefixlint_rules.wording import (
    marker_reminder,
    on_any_path,
    quoted,
    same_in_fixtures,
    shown_or_described,
    subject,
    trail,
)

LEVEL = Severity.WARNING
_TEXTS = {
    Edit.SLIDES: (
        "once the window is full, each new turn pushes out the oldest, so the whole history "
        "misses the cache each time",
        "trim in blocks: when the history reaches the limit, cut it to about half and keep that cut",
    ),
    Edit.REWRITTEN: (
        "an earlier turn is changed after it was sent, so the history misses the cache from there",
        "leave sent turns as they are, or edit many of them at once and rarely",
    ),
    Edit.RESTATED: (
        "the newest turn is sent in one form and later in another, so the next request does not "
        "extend this one and its cache entry is not read",
        "store the turn exactly as it is sent, or send the extra text as a separate last message",
    ),
    Edit.PILES_UP: (
        "the system message is stored with the history and put in front again, so each call "
        "carries one more copy and the history misses the cache",
        "leave the system message out of what is stored, or add it only to an empty history",
    ),
}


def check(layout: Layout) -> Iterator[Finding]:
    request, thread = layout.request, thread_of(layout)
    for edit in request.edits:
        if edit.kind is Edit.RESTATED and request.superseded:
            continue  # Its callers show whether they give the extra text.
        finding = _finding(edit, trail(layout))
        if edit.kind is Edit.SLIDES and thread:
            finding.cause = f"{edit.place.source.path}{thread.rpartition('.')[2]}"
        if edit.kind is Edit.SLIDES and stays_short(layout):
            finding.severity, finding.too_short = Severity.NOTE, True
            finding.message += "; so few turns may not reach the minimum anyway"
        finding.help += _also_ahead(layout) + marker_reminder(layout)
        if _is_left_uncached(layout) or (
            request.site is not Site.CALL and _passed_unseen_code(layout)
        ):
            finding.severity = Severity.NOTE
        finding.doubt = doubt_of_edit(layout, edit)
        finding.subject = on_any_path(layout, str(edit.kind is Edit.SLIDES))
        finding.yields_to = "variable-before-stable"
        if edit.kind is Edit.SLIDES:  # Another path may show only the first of several cuts.
            finding.mended_at = (*edit.others, edit.place)[0]
        yield finding


def _also_ahead(layout: Layout) -> str:
    """A steady history is still not read back behind a value that is new on every call."""
    ahead = ahead_of_history(layout)
    holes = (s.hole for s in ahead if s.hole and s.block.is_system and s.lifetime is Lifetime.CALL)
    # A summary of the history is remade only when that is cut.
    others = (each for each in holes if each.value.cause not in (Cause.HISTORY, Cause.REPLY))
    first = next(others, None) if layout.has_history else None
    return f". Also move {subject(first)} out of the system text" if first else ""


def _is_left_uncached(layout: Layout) -> bool:
    """On purpose: a marker in the turns ends ahead of the history."""
    last = max((marker.end for marker in layout.breakpoints), default=0)
    if layout.caching is not Caching.MARKERS or not last or not layout.request.whole:
        return False
    return layout.segments[last - 1].block.role == "user" and history_follows(layout, last - 1)


def _passed_unseen_code(layout: Layout) -> bool:
    """Then it may be sent as the material of a one-off question, and not as turns."""
    holes = (s.hole for s in layout.segments if s.hole and s.block.zone is Zone.HISTORY)
    return not stable_tokens(layout.segments) and all(h.value.traits.indirect for h in holes)


def check_group(group: Group) -> Iterator[Finding]:
    for pair in group.pairs:
        if pair.divergence and pair.same_model and (kind := _edit_between(pair)):
            was, now = pair.divergence.earlier, pair.divergence.later
            label, quote = shown_or_described(
                f"earlier sent as {quoted(was.text)}",
                f"differs ({describe_change(was.text, now.text)}) from what was sent",
                pair.earlier,
                pair.later,
            )
            # A copy's text is not at fault, but the list that holds it.
            place = pair.later.request.place if kind is Edit.PILES_UP else now.place
            finding = _finding(Edited(kind, place), (Related(was.place.span(), label),))
            finding.quote = quote
            finding.layout, finding.peer = pair.later, pair.earlier
            finding.cause = same_in_fixtures(pair.later, f"{kind}{pair.anchor}")
            yield finding


def _edit_between(pair: Pair) -> Edit | None:
    assert pair.divergence is not None
    before, after = turns_of(pair.earlier), turns_of(pair.later)
    if pair.continues and _opening_copies(pair.later) > _opening_copies(pair.earlier) > 0:
        return Edit.PILES_UP
    if pair.divergence.kind is Difference.DROPPED_TURNS:
        return Edit.SLIDES if len(after) >= len(before) - 1 else None
    if pair.divergence.kind is Difference.EDITED_TURN and len(after) > len(before):
        return Edit.RESTATED if after[: len(before) - 1] == before[:-1] else Edit.REWRITTEN
    return None


def _opening_copies(layout: Layout) -> int:
    """How many of the system blocks that open the request equal the first."""
    spoken = (segment for segment in layout.segments if segment.block.zone is not Zone.TOOLS)
    blocks = groupby(takewhile(lambda s: s.block.is_system, spoken), lambda s: id(s.block))
    texts = ["".join(segment.text for segment in segments) for _, segments in blocks]
    return texts.count(texts[0]) if texts else 0


def _finding(edit: Edited, related: tuple[Related, ...]) -> Finding:
    message, advice = _TEXTS[edit.kind]
    if edit.others:
        related += tuple(Related(place.span(), "has to change too") for place in edit.others)
        advice += ", wherever it is cut"
    return Finding(LEVEL, message, edit.place.span(), advice, related=related)
