"""A value that changes comes ahead of stable content, which is then never cached.

## What it finds

The first value that changes per call or per session and stands ahead of stable content in the
order that the model renders: inside one string, across blocks or across messages. It is a warning
when any of these holds:

- At least 256 stable tokens follow it, and all stable content reaches the model's minimum. In a
  user's turn it takes 512 tokens, and 1,024 for a value that lasts a session.
- It changes per call and a growing history follows it.
- It is a sub-day clock or a random value, ahead of 256 stable tokens or of most of the system text.
- The request sets a cache parameter, and the value is ahead of most of the system text.

The last three hold at any size, because the size seen in the source is a lower bound. Otherwise a
value ahead of most of the system text is a note, as a bare date or an import-time clock is.

In fixtures, a value is shown to change by siblings in the same folder that differ and then agree
at length, or by a labelled timestamp, a request id or a `{{question}}` placeholder near the top.

## Why it costs

A cache matches from the first token. Everything after the first difference is billed in full on
every call, and from GPT-5.6 on it is also written to the cache at 1.25 times the price.

## Bad

```python
from datetime import datetime
from prompts import HANDBOOK

def ask(question):
    system = f"It is {datetime.now()}. {HANDBOOK}"
    return client.responses.create(model="gpt-5.4", instructions=system, input=question)
```

## Good

```python
from datetime import datetime
from prompts import HANDBOOK

def ask(question):
    turn = f"{question} (It is {datetime.now()}.)"
    return client.responses.create(model="gpt-5.4", instructions=HANDBOOK, input=turn)
```

## Limits

A value whose lifetime is unknown is never reported; declare it under `lifetimes`. Below 256 tokens
a reordering saves too little to be worth its effect on the answers. Only passages of 40 tokens or
more count towards that, since a label between two values cannot move. In a user's turn the bar is
higher, and all stable text has to reach 1,024 tokens: in real applications, most findings under
that gained nothing. Where no send is in sight, a user's text has to be a template's file or one
piece of 1,024 tokens, and a value that lasts a session gets only a note.

These are notes too, because they seldom proved to change: a value in a short message that holds a
model's reply, which is a compaction's summary; typed input that is no turn of the conversation;
what unknown code makes of a model's settings, or of three arguments or more; and an argument of a
command that is not seen to do several jobs in one run.

An argument in a user turn ahead of a history is taken for the conversation's task, which stays the
same. The labels around each member of a changing list do not count as system text. A record's
stored id, a duration, and what unknown code makes of a clock count as changing values, but not as a
clock or a random value. Several values in one prompt are one finding, whose advice names the others
that have to move.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.layout import TEMPLATE_FILES, Layout, Segment, Zone, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.values import GENERATED, Cause, Hole, Lifetime
from prefixlint.providers.markers import marking_for
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.providers.reuse import (
    WORTH_REPORTING,
    changes,
    history_follows,
    history_precedes,
    is_throwaway,
    stranded_after,
)
from prefixlint.providers.threads import thread_of
from prefixlint_rules.doubts import doubt_of_value
from prefixlint_rules.evidence import is_traced, lasts_a_run
from prefixlint_rules.stranding import (
    A_PARAGRAPH,
    A_SENTENCE,
    ahead_of_most_system_text,
    generated_strands_enough,
    is_worth_reordering,
    passages_after,
)
from prefixlint_rules.wording import (
    EVERY_CALL,
    about,
    how_often,
    longest_text,
    marker_reminder,
    on_any_path,
    same_in_fixtures,
    subject,
    trail,
)

LEVEL = Severity.WARNING
_SAME_TEMPLATE = 3_000  # Characters.
_MAX_NAMED = 4


def check(layout: Layout) -> Iterator[Finding]:
    note, warnings = None, []
    for index, segment in enumerate(layout.segments):
        hole = segment.hole
        if hole is None or not _may_strand(layout, segment, hole):
            continue
        stranded = stranded_after(layout, index)
        ahead_of_system = ahead_of_most_system_text(layout, index)
        cacheable = stranded >= WORTH_REPORTING and stable_tokens(layout.segments) >= layout.minimum
        voids_history = _voids_history(layout, index, hole)
        if (
            changes(segment)
            and is_traced(layout, segment, hole.value)
            and (
                voids_history
                or (cacheable and is_worth_reordering(layout, index))
                or (
                    _is_generated(hole)
                    and generated_strands_enough(layout, index, hole, ahead_of_system)
                )
                or (ahead_of_system and _wants_caching(layout))
            )
        ):
            warnings.append(found := _finding(Severity.WARNING, layout, index, hole))
            if not (found.doubt or found.between_runs):
                warnings[0].otherwise = found if warnings[1:] else None
                break
        elif not note and (ahead_of_system or cacheable or voids_history):
            note = _finding(Severity.NOTE, layout, index, hole)
    yield from warnings[:1] or filter(None, [note])


def _is_generated(hole: Hole) -> bool:
    """A clock or a random value as such. The id that a record was once given is not one."""
    value = hole.value
    is_an_id = value.traits.settled and value.cause is not Cause.CLOCK
    return value.cause in GENERATED and not value.traits.indirect and not is_an_id


def _may_strand(layout: Layout, segment: Segment, hole: Hole) -> bool:
    if segment.block.zone in (Zone.TOOLS, Zone.HISTORY) or not segment.block.cacheable:
        return False
    if segment.block.zone is Zone.SCHEMA and hole.value.cause not in GENERATED:
        return False
    if hole.value.traits.about_model and hole.value.lifetime is Lifetime.SESSION:
        return hole.value.cause in GENERATED  # Each model has a cache of its own anyway.
    is_whole_turn = not any(s.text for s in layout.segments if s.block is segment.block)
    if is_whole_turn and hole.value.cause is Cause.HISTORY:
        return False
    if segment.block.zone is Zone.UNSEEN and hole.value.cause not in (*GENERATED, Cause.LOOKUP):
        return False  # Such turns may well be a history.
    if hole.value.cause is Cause.HISTORY and segment.block.is_system:
        # A wrapper may only be lifting the system message out of the list that it is given.
        return not layout.has_history or _grows_beside_history(layout, hole)
    import_time = hole.value.lifetime is Lifetime.PROCESS and hole.value.cause in GENERATED
    return import_time or hole.value.lifetime >= Lifetime.DAY


def _grows_beside_history(layout: Layout, hole: Hole) -> bool:
    """A second list that the model's replies add to, such as its notes or open tasks."""
    own, conversation = hole.value.traits.thread, thread_of(layout)
    return bool(own and conversation and own != conversation)


def _voids_history(layout: Layout, index: int, hole: Hole) -> bool:
    segment, cause = layout.segments[index], hole.value.cause
    if segment.block.is_system:
        # A summary or a plan is made from the conversation, and remade only now and then.
        per_call = segment.lifetime is Lifetime.CALL and cause is not Cause.REPLY
    else:
        per_call = is_throwaway(segment) and cause in (*GENERATED, Cause.LOOKUP, Cause.OBSERVED)
    return per_call and not history_precedes(layout, index) and history_follows(layout, index)


def _wants_caching(layout: Layout) -> bool:
    return bool(layout.markers) or any(map(layout.request.body.get, CACHE_PARAMETERS))


def _finding(severity: Severity, layout: Layout, index: int, hole: Hole) -> Finding:
    stranded = stranded_after(layout, index)
    often = how_often(hole.value)
    history = hole.value.lifetime is Lifetime.CALL and history_follows(layout, index)
    lost = f"{about(stranded)} stable tokens"
    if stranded < A_SENTENCE:
        lost = "the words"
    if history:
        lost = f"{lost} and the whole history" if stranded >= A_SENTENCE else "all earlier turns"
    is_never_read = often == EVERY_CALL
    outcome = (
        "are never read from the cache" if is_never_read else f"are processed in full again {often}"
    )
    others = _other_culprits(layout, index, history)
    return Finding(
        severity,
        f"{subject(hole)} changes {often}, so {lost} after it {outcome}",
        hole.place.span(),
        _advice(layout, hole, history, _all_of(hole, others)),
        label=f"differs {often}",
        related=(
            *trail(layout, hole),
            *(Related(h.place.span(), "has to move too") for h in others),
        ),
        stranded_tokens=stranded,
        between_runs=lasts_a_run(layout, hole.value),
        doubt=doubt_of_value(layout, index, hole.value),
        per_job=hole.value.cause is not Cause.IDENTITY,
        mended_at=hole.value.place if _moves_as_one(layout, index, hole) else None,
        cause=same_in_fixtures(layout, longest_text(layout)) or _template_of(layout, index, hole),
        subject=on_any_path(layout, _longest_after(layout, index).text),
    )


def _moves_as_one(layout: Layout, index: int, hole: Hole) -> bool:
    """What is made anew for a turn may enter a conversation's system text in several places."""
    cause = hole.value.cause
    if hole.value.lifetime is not Lifetime.CALL or layout.request.recorded:
        return False
    if history_follows(layout, index):
        return cause in (*GENERATED, Cause.LOOKUP, Cause.INPUT)
    return cause is Cause.LOOKUP and layout.segments[index].block.is_system


def _other_culprits(layout: Layout, index: int, history: bool) -> list[Hole]:
    """The further values that would still break the prefix, once this one has moved."""
    if layout.request.recorded:
        return []
    following = layout.segments[index + 1 :]
    ends = [passage[0] for passage in passages_after(layout, index)[-1:]]
    ends += [s for s in following if history and s.block.zone is Zone.HISTORY][:1]
    ahead = following[: max(map(following.index, ends), default=0)]
    first = layout.segments[index]
    holes = (s.hole for s in ahead if s.hole and changes(s) and s.lifetime >= first.lifetime)
    holes = (each for each in holes if not history or each.value.cause is not Cause.REPLY)
    by_line = {(h.place.source.path, h.place.span().first.line): h for h in holes}
    by_line.pop((first.place.source.path, first.place.span().first.line), None)
    return list(by_line.values())[:_MAX_NAMED]


def _all_of(hole: Hole, others: list[Hole]) -> str:
    names = [name for name in dict.fromkeys(map(subject, others)) if name != subject(hole)]
    return f"it, together with {' and '.join(names)}," if names else "it"


def _longest_after(layout: Layout, index: int) -> Segment:
    return max(layout.segments[index:], key=lambda s: -1 if s.hole else len(s.text))


def _template_of(layout: Layout, index: int, hole: Hole) -> str:
    """Holes above one long text, in the template that has it, are mended by one reordering."""
    longest = _longest_after(layout, index)
    if longest.hole:
        return ""
    if longest.place.source.path != hole.place.source.path:
        return f"{hole.place.source.path}{longest.place.span().key}" * (
            longest.tokens > A_PARAGRAPH
        )
    if hole.place.source.path.suffix in TEMPLATE_FILES:
        return str(hole.place.source.path)
    text, above = longest.place.span(), hole.place.span()
    return str(text.key) if 0 <= text.start - above.end <= _SAME_TEMPLATE else ""


def _advice(layout: Layout, hole: Hole, history: bool, what: str) -> str:
    if layout.model and layout.model.instructions_last and layout.request.api.has_instructions:
        advice = (
            f"move {what} into `instructions`, which this model renders last, and keep the "
            "stable text in a leading developer message"
        )
    elif history:
        advice = (
            f"move {what} into the newest turn, and keep it there when that turn joins the history; "
            "the end of the system prompt is still ahead of the history"
        )
    elif layout.caching not in (None, Caching.PREFIX) and (kind := marking_for(layout)):
        advice = (
            f"move {what} to a later block and put {kind.placed('the last stable one')}; on this "
            "model, reordering inside one block gains nothing"
        )
    else:
        advice = f"move {what} after the stable text"
    if history:
        advice += marker_reminder(layout)
    if hole.value.cause is Cause.UUID and (metadata := layout.request.api.metadata_key):
        return f"{advice}. If the model does not need it, send it in `{metadata}` instead"
    return advice
