"""A credential is part of the prompt or the cache key.

## What it finds

An API key, password or access token that flows from a variable, a field or an environment variable
with that meaning into the key or the prompt, whatever it looks like, and a literal credential that
is plainly real. A bare `TOKEN` or `KEY` counts when its value looks random.

## Why it costs

A cached prefix is stored by the vendor for up to a day, and the model can repeat what it is told.

## Bad

```python
import os

def ask(question):
    system = f"Call the billing API with {os.environ['BILLING_API_KEY']}."
    return client.responses.create(model="gpt-5.4", instructions=system, input=question)
```

## Good

```python
def ask(question):
    system = "Call the billing API through the `billing` tool."
    return client.responses.create(model="gpt-5.4", instructions=system, input=question)
```

## Limits

A digest of a secret is fine. Samples such as `sk-your-key-here` are not reported, nor are the
credentials of hosted tools, which the model does not see. Reports mask the value itself.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Block, Layout, Segment, Zone
from prefixlint.model.secrets import find_secrets
from prefixlint.model.values import field, string
from prefixlint.providers.parameters import KEY
from prefixlint.providers.rendering import text_segments
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR
_ADVICE = "keep it out of the request and let a tool use it; replace it if it has been sent"
_SHORTEST_MASKED = 3  # Characters. Fewer would blot out parts of every word.


def check(layout: Layout) -> Iterator[Finding]:
    for segment in layout.segments:
        if not _is_hosted_tool(segment.block):
            yield from _search(layout, segment, "the prompt")
    if key := layout.request.body.get(KEY):
        for segment in text_segments(Block(Zone.UNSEEN, key, (KEY,)), key):
            yield from _search(layout, segment, "the cache key")


def _is_hosted_tool(block: Block) -> bool:
    if block.zone is not Zone.TOOLS:
        return False
    return string(field(block.value, "type")) not in (None, "function", "custom")


def _search(layout: Layout, segment: Segment, where: str) -> Iterator[Finding]:
    cost = "and is stored by the vendor"
    if segment.hole and (secret := segment.hole.value.traits.secret):
        related = trail(layout, segment.hole, secret.place)
        message = f"{secret.kind} flows into {where}, {cost}"
        yield Finding(
            LEVEL,
            message,
            segment.place.span(),
            _ADVICE,
            related=related,
            private=(secret.text,) if len(secret.text) >= _SHORTEST_MASKED else (),
            private_kind=secret.kind,
        )
    for found in find_secrets(segment.text):
        yield Finding(
            LEVEL,
            f"{found.kind} is written into {where}, {cost}",
            segment.place.within(found.start, found.end).span(),
            _ADVICE,
            related=trail(layout),
            private=(segment.text[found.start : found.end],),
        )
