"""A marker follows per-call content that no later request repeats.

## What it finds

A breakpoint after a value that is new on every call and is not stored in the history. Markers on
turns that stay in a history are right. Also a first marker after a time that is read once for each
session, with cacheable shared text ahead of it: every session then writes that text again.

## Why it costs

The marked prefix is written at 1.25 times the price or more on every call, and never read.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    blocks = [{"type": "input_text", "text": HANDBOOK}, {"type": "input_text", "text": question}]
    blocks[-1]["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return client.responses.create(model="gpt-5.6-sol", input=[{"role": "user", "content": blocks}])
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    blocks = [{"type": "input_text", "text": HANDBOOK}, {"type": "input_text", "text": question}]
    blocks[0]["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return client.responses.create(model="gpt-5.6-sol", input=[{"role": "user", "content": blocks}])
```

## Limits

A marked argument with more per-call text after it is taken for a document that is asked about more
than once. When the value strands stable text or the history, variable-before-stable reports it,
since moving the marker would not help. A fixture may be the first turn of a conversation, so it is
reported only when no earlier marker is read back.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.values import Cause, Lifetime, Unknown
from prefixlint.providers.boundaries import effective_markers
from prefixlint.providers.reuse import WORTH_REPORTING, shared_end, stranded_after, wasted_marker
from prefixlint_rules.doubts import STEADY_VALUE
from prefixlint_rules.wording import about, longest_text, same_in_fixtures, subject, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    if layout.caching is Caching.PREFIX or layout.request.site is not Site.CALL:
        return
    if layout.prewarms:  # It writes for the requests that follow, and `prewarm-mismatch` checks it.
        return
    wasted = wasted_marker(layout)
    if not wasted:
        yield from _after_session_clock(layout)
        return
    marker, index = wasted
    hole = layout.segments[index].hole
    assert hole is not None
    target = "turn that stays in the history" if layout.has_history else "stable block"
    yield Finding(
        LEVEL,
        f"this marker follows {subject(hole)}, which no later request repeats, so every call pays "
        "for a cache write that is never read",
        marker.place.span(),
        f"mark the last {target} instead",
        related=trail(layout, born=hole.place, shared=True),
        stranded_tokens=stable_tokens(layout.segments[:index]),
        doubt=_doubt(layout, hole.value),
        yields_to="variable-before-stable",
        cause=same_in_fixtures(layout, longest_text(layout)),
    )


def _doubt(layout: Layout, value: Unknown) -> str:
    is_a_turn = layout.has_history or value.cause in (Cause.HISTORY, Cause.REPLY)
    is_a_task = value.cause is Cause.PARAMETER and bool(layout.tools) and layout.request.in_loop
    if is_a_turn or is_a_task or layout.request.superseded:
        return "a caller may send that text again"
    if value.traits.indirect:
        return STEADY_VALUE
    return "" if layout.certain_model else "this request is not shown to get the marker"


def _after_session_clock(layout: Layout) -> Iterator[Finding]:
    index, markers = shared_end(layout), effective_markers(layout)
    hole = layout.segments[index].hole if markers and markers[0].end > index else None
    if not hole or (hole.value.cause, hole.value.lifetime) != (Cause.CLOCK, Lifetime.SESSION):
        return
    shared = stable_tokens(layout.segments[:index])
    # With more behind it, the value is what has to move.
    if shared >= layout.minimum and stranded_after(layout, index) < WORTH_REPORTING:
        yield Finding(
            LEVEL,
            f"the first marker follows {subject(hole)} that changes for every session, so each "
            f"one writes the {about(shared)} stable tokens ahead of it again",
            markers[0].place.span(),
            "put the time in a block of its own, and mark the block ahead of it",
            related=trail(layout, born=hole.place, shared=True),
            stranded_tokens=shared,
            cause=same_in_fixtures(layout, longest_text(layout)),
        )
