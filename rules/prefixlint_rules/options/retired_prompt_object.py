"""The request uses a stored prompt object.

## What it finds

`prompt={"id": ...}` in a Responses request.

## Why it costs

Stored prompts are deprecated, and their shutdown was set for 2026-11-30. Their text is also out of
sight, so its cacheability cannot be checked.

## Bad

```python
def ask(question):
    return client.responses.create(model="gpt-5.4", prompt={"id": "pmpt_1"}, input=question)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    return client.responses.create(model="gpt-5.4", instructions=HANDBOOK, input=question)
```

## Limits

A `prompt` whose value is unknown is not reported.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.values import field
from prefixlint_rules.wording import trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    body = layout.request.body
    if layout.request.api.stores_prompts and field(body, "prompt", "id"):
        yield Finding(
            LEVEL,
            "stored prompt objects were set to shut down on 2026-11-30, so this request may fail",
            body.keys.get("prompt", body.place).span(),
            "keep the prompt's text in the project, and send it as a leading developer message",
            related=trail(layout),
        )
