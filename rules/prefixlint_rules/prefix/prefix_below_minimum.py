"""A breakpoint marks a prefix that is too short to be cached.

## What it finds

The last breakpoint of a request, when all that is ahead of it is known and comes to less than 80%
of the model's minimum. Under 256 tokens it is a note, since that is usually sample text.

## Why it costs

The API accepts the marker and caches nothing. The finding gives the break-even: the length from
which padding the prefix to the minimum with useful content pays over ten requests.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    system = [{"type": "text", "text": HANDBOOK, "cache_control": {"type": "ephemeral"}}]
    turns = [{"role": "user", "content": question}]
    return client.messages.create(model="claude-haiku-4-5", system=system, messages=turns)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    system = [{"type": "text", "text": HANDBOOK, "cache_control": {"type": "ephemeral"}}]
    turns = [{"role": "user", "content": question}]
    return client.messages.create(model="claude-sonnet-4-6", system=system, messages=turns)
```

## Limits

Sizes are estimates, and the 20% margin covers their error. An image, a hosted tool or an unknown
value ahead of the marker silences the rule, and so does a marker on the newest turn.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.providers.boundaries import effective_markers
from prefixlint.providers.pricing import break_even
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.providers.tool_lists import is_spelled_out
from prefixlint_rules.wording import about, model_named, trail

LEVEL = Severity.WARNING
_CLEARLY_SHORT = 0.8
_TOOL_PREAMBLE = 350  # The most that a vendor is known to put ahead of the tools.
_CALLS = 10


def check(layout: Layout) -> Iterator[Finding]:
    model, markers, request = layout.certain_model, effective_markers(layout), layout.request
    if not model or not model.minimum or not markers or model.caching is Caching.PREFIX:
        return
    marker = markers[-1]
    prefix = layout.segments[: marker.end]
    on_newest_turn = marker.end == len(layout.segments) and marker.role != "system"
    known = all(s.hole is None for s in prefix) and all(
        is_spelled_out(t.value) for t in layout.tools
    )
    if request.site is not Site.CALL or request.body.rest or on_newest_turn or not known:
        return
    if request.alternatives > 1:  # The short text may be the rare one.
        return
    size = stable_tokens(prefix)
    if size + _TOOL_PREAMBLE * bool(layout.tools) >= _CLEARLY_SHORT * model.minimum:
        return
    pays_from = break_even(model, model.minimum, _CALLS)
    yield Finding(
        LEVEL if size >= WORTH_REPORTING else Severity.NOTE,
        f"this marks {about(size)} tokens and {model_named(layout)} caches nothing under "
        f"{model.minimum:,}, so they are billed in full on every call",
        marker.place.span(),
        f"add stable content such as examples to reach the minimum, which pays over {_CALLS} "
        f"calls for a prefix of {pays_from:,} tokens or more; otherwise remove the marker",
        related=trail(layout),
        stranded_tokens=size,
    )
