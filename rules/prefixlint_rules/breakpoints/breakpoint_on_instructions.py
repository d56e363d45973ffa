"""A marker sits on or inside `instructions`.

## What it finds

`prompt_cache_breakpoint` in the `instructions` of a Responses request, as a list of blocks or as
an object.

## Why it costs

`instructions` is a plain string, and the API answers anything else with a 400.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    block = {"type": "input_text", "text": HANDBOOK}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return client.responses.create(model="gpt-5.6-sol", instructions=[block], input=question)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    block = {"type": "input_text", "text": HANDBOOK}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [{"role": "developer", "content": [block]}, {"role": "user", "content": question}]
    return client.responses.create(model="gpt-5.6-sol", input=turns)
```

## Limits

A marker that is added by code out of sight is not found.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Holder, Layout, Verdict
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR


def check(layout: Layout) -> Iterator[Finding]:
    for marker in layout.markers:
        if marker.holder is Holder.INSTRUCTIONS and marker.verdict is not Verdict.ACCEPTED:
            yield Finding(
                LEVEL,
                "`instructions` is a string and cannot hold a marker, so the request gets a 400",
                marker.place.span(),
                "send the text as a leading developer message, and mark its `input_text` block",
                related=trail(layout),
            )
