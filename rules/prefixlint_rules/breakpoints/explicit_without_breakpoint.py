"""Explicit mode is on and nothing is marked, so nothing is cached.

## What it finds

`prompt_cache_options.mode` set to `explicit` in a request with no marker. This is the documented
way to turn caching off, so it is a note. It is a warning when a key, a ttl or a cacheable prefix
shows that caching was wanted.

## Why it costs

Every token is billed in full on every call.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    turns = [{"role": "developer", "content": HANDBOOK}, {"role": "user", "content": question}]
    options = {"mode": "explicit"}
    return client.responses.create(model="gpt-5.6-sol", input=turns, prompt_cache_options=options)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    block = {"type": "input_text", "text": HANDBOOK}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [{"role": "developer", "content": [block]}, {"role": "user", "content": question}]
    options = {"mode": "explicit"}
    return client.responses.create(model="gpt-5.6-sol", input=turns, prompt_cache_options=options)
```

## Limits

It speaks only when the whole request is in sight, since unseen code may add a marker.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.values import Fields
from prefixlint.providers.parameters import KEY, OPTIONS
from prefixlint.providers.reuse import shows_every_marker, stable_end
from prefixlint_rules.wording import trail

LEVEL = Severity.NOTE


def check(layout: Layout) -> Iterator[Finding]:
    options = layout.request.body.get(OPTIONS)
    if not layout.explicit or layout.markers or not isinstance(options, Fields):
        return
    if layout.caching not in (None, Caching.BREAKPOINTS) or not shows_every_marker(layout):
        return
    stable = stable_tokens(layout.segments[: stable_end(layout)])
    wanted = layout.request.body.get(KEY) or options.get("ttl") or stable >= layout.minimum
    yield Finding(
        Severity.WARNING if wanted else LEVEL,
        "explicit mode with no marker turns caching off, so every token is billed in full",
        options.keys.get("mode", options.place).span(),
        "put `prompt_cache_breakpoint` on the last stable block, or use implicit mode",
        related=trail(layout),
        stranded_tokens=stable,
    )
