"""Finds each request's nearest sibling, and learns from the two what varies in a fixture."""

from collections.abc import Iterator, Mapping, Sequence

from prefixlint.model.changes import Kind, changed_value
from prefixlint.model.group import Difference, Group, Pair, model_name
from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.model.values import Cause, Lifetime, Traits
from prefixlint.providers.comparison import compare
from prefixlint.providers.conversations import previous_steps
from prefixlint.providers.samples import Change, labelled_changes, mark_changes
from prefixlint.providers.transcript import Gap, Transcript, common_length

SHARED_TOKENS = 256  # Less than this in common may be chance.
_CANDIDATES = 4

Changes = dict[Segment, list[Change]]


def relate(layouts: Sequence[Layout]) -> Group:
    pairs = []
    observed: dict[Layout, Changes] = {}
    # A call with several paths may take the one that agrees with its neighbour.
    comparable = [Transcript(layout) for layout in layouts if layout.request.alternatives == 1]
    previous = previous_steps([layout for layout in layouts if layout.request.recorded])
    continued = set(previous.values())
    steady: dict[Layout, int] = {}  # How much of a request its conversation leaves as it is.
    for earlier, later, anchor in _partners(comparable, previous):
        is_step = previous.get(later.layout) is earlier.layout
        # A conversation that is seen to go on elsewhere does not go on here.
        known = is_step if is_step or earlier.layout in continued else None
        pair, gaps = compare(earlier, later, anchor, known)
        pairs.append(pair)
        for side in (earlier, later) if pair.continues else ():
            kept = gaps[0].later.start if gaps else len(side.text)
            steady[side.layout] = min(kept, steady.get(side.layout, kept))
        if later.layout.request.recorded and (varying := _varying(pair, gaps)):
            clocks = [_is_clock(gap, earlier.text, later.text) for gap in varying]
            was, now = zip(*varying, strict=True)
            observed.setdefault(earlier.layout, _changes(earlier, was, clocks))
            observed[later.layout] = _changes(later, now, clocks)
    threaded = {side for pair in pairs if pair.continues for side in (pair.earlier, pair.later)}
    for layout in layouts:
        if layout.request.recorded:
            changes = _merged(labelled_changes(layout), observed.get(layout, {}))
            if layout in steady:
                _limit_to_session(changes, Transcript(layout), steady[layout])
            mark_changes(layout, changes)
        if layout in threaded:
            _mark_history(layout)
    return Group(layouts, pairs)


def _partners(
    transcripts: list[Transcript], previous: Mapping[Layout, Layout]
) -> Iterator[tuple[Transcript, Transcript, str]]:
    """An index of sampled sentences keeps this linear in the number of requests."""
    latest: dict[tuple[str | None, int], int] = {}
    anchors: list[frozenset[int]] = []
    numbers = {transcript.layout: index for index, transcript in enumerate(transcripts)}
    for index, transcript in enumerate(transcripts):
        own = transcript.anchors()
        anchors.append(frozenset(own))
        scopes = (model_name(transcript.layout), "any model")
        for scope in scopes:
            owners = dict.fromkeys(latest[scope, a] for a in reversed(own) if (scope, a) in latest)
            others = [i for i in owners if not _same_sending(transcripts[i], transcript)]
            if transcript.layout in previous:
                others = [numbers[previous[transcript.layout]]]
            if others:
                best = max(others[:_CANDIDATES], key=lambda i: (len(anchors[i] & anchors[-1]), i))
                longest = max(transcript.segments, key=lambda segment: len(segment.text)).text
                yield transcripts[best], transcript, _name_of(longest, transcripts[best])
                break
        latest.update({(scope, anchor): index for scope in scopes for anchor in own})


def _name_of(longest: str, partner: Transcript) -> str:
    """A piece of the shared text, which is the same for every pair that shares it."""
    ends = (longest[-80:], longest[:80])
    return next((end for end in ends if any(end in s.text for s in partner.segments)), "")


def _same_sending(one: Transcript, other: Transcript) -> bool:
    """One call with a choice of models. With one model, they are rounds of a loop."""
    sending = one.layout.request.sending
    same_call = bool(sending) and sending == other.layout.request.sending
    return same_call and model_name(one.layout) != model_name(other.layout)


def _varying(pair: Pair, gaps: list[Gap]) -> list[Gap]:
    divergence = pair.divergence
    if divergence is None or divergence.kind is not Difference.VALUE or not pair.same_model:
        return []
    if pair.continues:
        return gaps[:1]
    return gaps if pair.shared_before + divergence.shared_after >= SHARED_TOKENS else []


def _is_clock(gap: Gap, earlier: str, later: str) -> bool:
    """Whether both have a time of day there."""
    was, now = earlier[gap.earlier], later[gap.later]
    value = changed_value(was, now, common_length(was, now))
    return value is not None and value.kind is Kind.TIME and ":" in now


def _changes(transcript: Transcript, stretches: Sequence[slice], clocks: list[bool]) -> Changes:
    changes: Changes = {}
    for start, segment in zip(transcript.starts, transcript.segments, strict=True):
        for stretch, is_clock in zip(stretches, clocks, strict=True):
            first = max(stretch.start - start, 0)
            last = min(stretch.stop - start, len(segment.text))
            if first < last:
                # In a turn, a time may well be what the user asks about.
                cause = Cause.CLOCK if is_clock and segment.block.is_system else Cause.OBSERVED
                changes.setdefault(segment, []).append(Change(first, last, cause=cause))
    return changes


def _merged(labelled: Changes, observed: Changes) -> Changes:
    """A label says what a value is, so it wins over a bare difference at the same place."""
    for segment, seen in observed.items():
        named = labelled.get(segment, [])
        apart = [c for c in seen if not any(_explains(label, c) for label in named)]
        labelled[segment] = [*named, *apart]
    return labelled


def _explains(label: Change, change: Change) -> bool:
    overlaps = label.start < change.end and change.start < label.end
    return overlaps and label.cause is not Cause.PLACEHOLDER and change.end <= label.end + 2


def _limit_to_session(changes: Changes, transcript: Transcript, steady: int) -> None:
    """What stays the same through a conversation changes only from one to the next."""
    for start, segment in zip(transcript.starts, transcript.segments, strict=True):
        changes[segment] = [
            change._replace(lifetime=min(change.lifetime, Lifetime.SESSION))
            if start + change.end <= steady and change.cause is not Cause.PLACEHOLDER
            else change
            for change in changes.get(segment, ())
        ]


def _mark_history(layout: Layout) -> None:
    for segment in layout.segments:
        if segment.block.zone is Zone.MESSAGE and not segment.block.is_system:
            segment.block.zone = Zone.HISTORY
            if segment.hole:
                segment.hole.value.traits = Traits(kept=True)
