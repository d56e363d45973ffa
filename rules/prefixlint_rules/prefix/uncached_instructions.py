"""Long stable `instructions` are sent to a model that never caches them.

## What it finds

On the Responses API from GPT-6.2 on: `instructions` whose stable text, together with the tools and
the stable start of `input`, would reach the minimum as a leading developer message.

## Why it costs

These models render `instructions` after `input`, so they are billed in full on every call.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    return client.responses.create(model="gpt-6.2-sol", instructions=HANDBOOK, input=question)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    block = {"type": "input_text", "text": HANDBOOK}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [{"role": "developer", "content": [block]}, {"role": "user", "content": question}]
    return client.responses.create(model="gpt-6.2-sol", input=turns)
```

## Limits

Instructions under 256 stable tokens are left alone: that is the right place for per-call text.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.request import STORED_TURN_KEYS
from prefixlint.providers.reuse import WORTH_REPORTING, shared_end
from prefixlint_rules.wording import about, model_named, same_in_fixtures, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    fixed = [s for s in layout.segments if not s.block.cacheable and s.hole is None]
    uncached = sum(segment.tokens for segment in fixed)
    cached = stable_tokens(layout.segments[: shared_end(layout)])
    if not layout.certain_model or uncached < WORTH_REPORTING:
        return
    if uncached + cached < layout.minimum and not layout.has_history:
        return
    body = layout.request.body
    advice = "move the stable text into a leading developer message with a breakpoint"
    if any(map(body.get, STORED_TURN_KEYS)):
        advice += " in the conversation's first request only, since input is inherited"
    yield Finding(
        LEVEL,
        f"{model_named(layout)} renders `instructions` last and never caches them, so "
        f"{about(uncached)} stable tokens are billed in full on every call",
        body.keys.get("instructions", body.place).span(),
        f"{advice}; keep only per-call text in `instructions`",
        related=trail(layout),
        stranded_tokens=uncached,
        cause=same_in_fixtures(layout, f"{layout.request.place.source.path}{fixed[0].text[:80]}"),
    )
