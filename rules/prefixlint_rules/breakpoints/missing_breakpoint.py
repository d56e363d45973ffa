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

It speaks only when the whole request is in sight, since unseen code may add a marker. A fixture
needs a sibling or a placeholder to show which part is per-call.

A list is a growing history if it is seen to grow, if tools are offered with it, or if the file that
sends it also names the model. Claude's minimums differ by model, so where only the family is known,
a prefix under 2,048 tokens is a note. Calls of one function or one adapter, such as a streamed call
and its retry, are one finding.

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
from prefixlint.model.values import string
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
from prefixlint_rules.wording import about, longest_text, same_in_fixtures, trail

LEVEL = Severity.WARNING
_MOST_MINIMUMS = 2048  # Tokens. With fewer, it depends on which model of the family is meant.


def check(layout: Layout) -> Iterator[Finding]:
    # No test of the model can add a marker that the program does not have.
    has_none = layout.request.unmarked and not layout.request.api.lent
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
        yield _finding(
            layout,
            LEVEL,
            history.place if layout.request.recorded else _messages_key(layout),
            "no marker follows the history, so all earlier turns are billed in full on every call",
            f"put {kind.placed('the last block of the newest turn')}"
            + (", or at the top level of the request" if takes_root_marker(layout) else ""),
            stable_tokens(layout.segments[marked:]),
        )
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
        yield _finding(
            layout,
            LEVEL if is_named or is_long else Severity.NOTE,
            body.keys.get(str(block.path[0]), layout.request.place),
            f"no marker covers {about(uncovered)} stable tokens, and nothing else is cached here, "
            "so they are billed in full on every call",
            f"end the stable text with a block of its own, and put {kind.placed('it')}",
            uncovered,
        )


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
    # A list that is only named like a history may hold one question, unless tools are offered.
    is_guess = layout.request.superseded or not (layout.tools or _names_its_model(layout))
    grows = thread_of(layout) or not is_guess
    return turns[0] if turns and grows else None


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
