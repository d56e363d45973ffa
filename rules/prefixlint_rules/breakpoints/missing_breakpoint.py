"""Cacheable content is covered by no breakpoint.

## What it finds

From GPT-5.6 on: at least 256 stable tokens past the last boundary that is read back, in the same
message as per-call text or in turns ahead of it in a one-shot request. With fewer, as when only
the opening system text is stable, it is a note.

At Anthropic, and in OpenAI's explicit mode: a cacheable prefix or a growing history past the last
marker. So too on Bedrock, where a request with no marker at all gets a note, because the guide
claims implicit caching.

## Why it costs

These models reuse only a prefix that an earlier request wrote at a breakpoint. Stable text ahead
of the question in one message is written at 1.25 times the price on every call and never read.

## Bad

```python
from prompts import HANDBOOK

def grade(essay):
    return client.responses.create(model="gpt-5.6-sol", input=f"{HANDBOOK} {essay}")
```

## Good

```python
from prompts import HANDBOOK

def grade(essay):
    blocks = [
        {"type": "input_text", "text": HANDBOOK, "prompt_cache_breakpoint": {"mode": "explicit"}},
        {"type": "input_text", "text": essay},
    ]
    return client.responses.create(model="gpt-5.6-sol", input=[{"role": "user", "content": blocks}])
```

## Limits

It speaks only when no marker can be out of sight: the whole request is seen, or the program has
none, or the request is a tool loop's and the program's other markers are all on tools or system
text. A fixture needs a sibling or a placeholder to show which part is per-call.

A list is a growing history if it is seen to grow, if a new turn follows it, if the file that sends
it also names the model, or if tools are offered with it in a program that keeps a conversation.
Without tools and a cacheable prefix, a history that slides or whose replies are capped under 120
tokens gets a note, since a marker alone would gain little. So does a list from out of sight in a
program with markers.

Claude's minimums differ by model, so where only the family is known, a prefix under 2,048 tokens is
a note. At an address that is a setting, the model is taken for Claude only if the project names
Claude, and the call has no other vendor's model as its default. In a command, a prefix with no
history is a note unless one run is seen to send it again. Calls of one function, one adapter or one
framework's model are one finding.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, Segment, Zone, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.source import Place
from prefixlint.model.terms import Marking
from prefixlint.model.values import Cause, Edit, Lifetime, string
from prefixlint.providers.boundaries import effective_markers, is_implicit, opening_end
from prefixlint.providers.markers import marking_for, takes_root_marker
from prefixlint.providers.reuse import (
    WORTH_REPORTING,
    changes,
    read_back_end,
    shared_end,
    shows_every_marker,
    stranded_after,
    wasted_marker,
)
from prefixlint.providers.threads import thread_of
from prefixlint_rules.doubts import doubt_of_history, doubt_of_host
from prefixlint_rules.evidence import converses, has_short_replies
from prefixlint_rules.wording import about, longest_text, same_in_fixtures, trail

LEVEL = Severity.WARNING
_MOST_MINIMUMS = 2048  # Tokens. With fewer, it depends on which model of the family is meant.


def check(layout: Layout) -> Iterator[Finding]:
    # No test of the model can add a marker that the program does not have.
    request = layout.request
    is_bare = request.unmarked or (request.unmarked_turns and layout.has_history)
    has_none = is_bare and request.delivers_markers
    model = layout.model if has_none else layout.certain_model
    if not model or model.caching is Caching.PREFIX or model.provisioned:
        return
    misplaced = len(layout.breakpoints) < len(layout.markers) or wasted_marker(layout)
    if misplaced or layout.prewarms or not shows_every_marker(layout):
        return
    kind = marking_for(layout)
    if kind and is_implicit(layout):
        yield from _implicit(layout, kind)
    elif kind and (layout.markers or model.caching is Caching.MARKERS):
        for finding in _only_markers_cache(layout, kind):
            if model.may_cache_unmarked and not layout.markers:
                finding.severity = Severity.NOTE
                finding.message += (
                    ", unless this host caches them unasked, which it does not promise"
                )
            yield finding


def _implicit(layout: Layout, kind: Marking) -> Iterator[Finding]:
    end = shared_end(layout)
    if end == len(layout.segments) or not changes(layout.segments[end]) or layout.has_history:
        return
    if stable_tokens(layout.segments[:end]) < layout.minimum:
        return
    varying = layout.segments[end]
    uncovered = _uncovered(layout, end)
    if uncovered >= WORTH_REPORTING and stranded_after(layout, end) < WORTH_REPORTING:
        split = end > 0 and layout.segments[end - 1].block is varying.block
        yield _finding(
            layout,
            LEVEL,
            varying.place,
            f"no breakpoint ends the {about(uncovered)} stable tokens ahead of this, so they are "
            "written at a surcharge on every call and never read",
            ("split the text here into two blocks, and put" if split else "put")
            + f" {kind.placed('the last stable block')}",
            uncovered,
        )
    elif uncovered < WORTH_REPORTING and not layout.markers:
        yield _finding(
            layout,
            Severity.NOTE,
            varying.place,
            "the opening text is read back, but this per-call tail is written at a surcharge on "
            "every call and never read",
            'mark the last stable block, and set `prompt_cache_options` to {"mode": "explicit"}',
            0,
        )


def _only_markers_cache(layout: Layout, kind: Marking) -> Iterator[Finding]:
    marked = max((marker.end for marker in effective_markers(layout)), default=0)
    if history := _unmarked_history(layout, marked):
        is_short = _gains_little(layout)
        finding = _finding(
            layout,
            Severity.NOTE if is_short or _may_bring_markers(layout) else LEVEL,
            history.place if layout.request.recorded else _messages_key(layout),
            "no marker follows the history, so all earlier turns are billed in full on every call",
            _marking_history(layout, kind),
            stable_tokens(layout.segments[marked:]),
        )
        finding.too_short = is_short
        finding.doubt = doubt_of_history(layout)
        # A framework's model is made once, and takes the setting for all of its calls.
        finding.mended_at = layout.request.body.keys.get("model")
        yield finding
        return
    if layout.request.replaces_default:  # The minimum is that of the model that is known.
        return
    end = shared_end(layout)
    if end == len(layout.segments):  # Nothing shows whether the turns are sent again.
        end = opening_end(layout) or sum(s.block.zone is Zone.TOOLS for s in layout.segments)
    uncovered = stable_tokens(layout.segments[marked:end])
    if uncovered >= WORTH_REPORTING and stable_tokens(layout.segments[:end]) >= layout.minimum:
        block, body = layout.segments[end - 1].block, layout.request.body
        is_named = string(body.get("model")) or (layout.model and layout.model.assumed)
        is_long = stable_tokens(layout.segments[:end]) >= _MOST_MINIMUMS
        finding = _finding(
            layout,
            LEVEL if is_named or is_long else Severity.NOTE,
            body.keys.get(str(block.path[0]), layout.request.place),
            f"no marker covers {about(uncovered)} stable tokens, and nothing else is cached here, "
            "so they are billed in full on every call",
            f"end the stable text with a block of its own, and put {kind.placed('it')}",
            uncovered,
        )
        # A marker that is written and not read within minutes only adds a surcharge.
        causes = {s.hole.value.cause for s in layout.segments if s.hole}
        finding.between_runs = finding.per_job = not causes & {Cause.LOOP_ITEM, Cause.HISTORY}
        finding.doubt = doubt_of_host(layout)
        yield finding


def _marking_history(layout: Layout, kind: Marking) -> str:
    advice = layout.request.marked_by or (
        f"put {kind.placed('the last block of the newest turn')}"
        + (", or at the top level of the request" if takes_root_marker(layout) else "")
        + (", for the models that need one" if layout.request.route.marked_models else "")
    )
    if _changes_within_a_loop(layout):
        return f"{advice}. It is read back only once the system text stops changing"
    if any(edit.kind is Edit.SLIDES for edit in layout.request.edits):
        return f"{advice}. Also trim the history in blocks, or a full window is never read back"
    return advice


def _changes_within_a_loop(layout: Layout) -> bool:
    """Of the system text. A tool loop that is out of sight mostly keeps it for all its steps."""
    first = next(iter(layout.segments[shared_end(layout) :]), None)
    if not first or not first.hole or not first.block.is_system:
        return False
    value = first.hole.value
    is_new = value.lifetime is Lifetime.CALL and value.cause is not Cause.HISTORY
    return is_new and not value.traits.pace and (layout.request.in_loop or not layout.tools)


def _uncovered(layout: Layout, end: int) -> int:
    covered = read_back_end(layout, end)
    prefix = layout.segments[:covered]
    if stable_tokens(prefix) < layout.minimum and all(segment.sized for segment in prefix):
        covered = 0
    return stable_tokens(layout.segments[covered:end])


def _unmarked_history(layout: Layout, marked: int) -> Segment | None:
    turns = [s for s in layout.segments[marked:] if s.block.zone is Zone.HISTORY]
    if layout.request.recorded:
        reaches = stable_tokens(layout.segments) >= layout.minimum
        return turns[0] if reaches and stable_tokens(turns[:-1]) >= WORTH_REPORTING else None
    # A list that is only named like a history may hold one question.
    request = layout.request
    if layout.tools:
        may_converse = request.converses or bool(request.edits or request.marked_by)
    else:
        may_converse = (
            (request.grows or converses(layout)) and request.unmarked_turns and not request.api.lent
        )
    is_guess = request.superseded or not (may_converse or _names_its_model(layout))
    grows = thread_of(layout) or not is_guess
    return turns[0] if turns and grows else None


def _may_bring_markers(layout: Layout) -> bool:
    """Turns that come from out of sight, in a program that marks some."""
    request = layout.request
    return not (
        request.recorded
        or request.unmarked_turns
        or thread_of(layout)
        or (layout.markers and _names_its_model(layout))
    )


def _gains_little(layout: Layout) -> bool:
    """With little fixed text, only a history that grows long and stays as it is pays for a marker."""
    request = layout.request
    if request.recorded or layout.tools or stable_tokens(layout.segments) >= layout.minimum:
        return False
    return has_short_replies(layout) or any(edit.kind is Edit.SLIDES for edit in request.edits)


def _names_its_model(layout: Layout) -> bool:
    """An application's own call does. An adapter gets its model from elsewhere."""
    request = layout.request
    model = request.body.get("model")
    is_here = model is not None and model.place.source.path == request.place.source.path
    return is_here and bool(string(model)) and not request.default_model


def _messages_key(layout: Layout) -> Place:
    keys = layout.request.body.keys
    return keys.get(layout.request.api.turns_key) or layout.request.place


def _finding(
    layout: Layout, severity: Severity, place: Place, message: str, advice: str, tokens: int
) -> Finding:
    cause = same_in_fixtures(layout, longest_text(layout)) or _conversation_of(layout)
    return Finding(
        severity,
        message,
        place.span(),
        advice,
        related=trail(layout),
        stranded_tokens=tokens,
        cause=cause,
        subject=_adapter_of(layout),
    )


def _conversation_of(layout: Layout) -> str:
    """A streamed call, a retry and a fallback that send one history are one fault."""
    thread = thread_of(layout)
    return f"{layout.request.place.source.path}{thread}" if thread else ""


def _adapter_of(layout: Layout) -> str:
    """The methods of a class that send whatever they are given are mended together."""
    request = layout.request
    is_given = layout.has_history or request.filled
    owner = request.sender.rpartition(".")[0] if is_given else ""
    return request.sender and f"{request.place.source.path}:{owner or request.sender}"
