"""The cache key holds personal data.

## What it finds

An email address, phone number, person's name, postal address, IP address, card number, IBAN or
national id in `prompt_cache_key`: as a literal, or by flow from a field with that meaning, in
English or Portuguese. A digest or an opaque id is fine. Base64 and URL encoding are not.

## Why it costs

The key is routing data. It reaches the vendor's and your own logs and diagnostics, outside the
care that is given to prompts.

## Bad

```python
def ask(customer, question):
    key = f"desk:{customer.email}"
    return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
```

## Good

```python
def ask(customer, question):
    key = f"desk:{customer.id}"
    return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
```

## Limits

A value that passes through a function out of sight is presumed to be hashed there. Reports mask
the value itself.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.personal import find_personal
from prefixlint.model.values import Literal, Text, holes
from prefixlint.providers.parameters import KEY
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR
_ADVICE = "use an opaque id, or a keyed digest of the value such as HMAC-SHA-256"


def check(layout: Layout) -> Iterator[Finding]:
    key = layout.request.body.get(KEY)
    for hole in holes(key):
        if personal := hole.value.traits.personal:
            related = trail(layout, hole, personal.place)
            yield Finding(
                LEVEL,
                _message(personal.kind),
                hole.place.span(),
                _ADVICE,
                related=related,
                private_kind=personal.kind,
            )
    if not isinstance(key, Text):
        return
    # A value may be spelled across several literals, so they are searched as one text.
    pieces = [part.text if isinstance(part, Literal) else " ? " for part in key.parts]
    for found in find_personal("".join(pieces)):
        offset, places, private = 0, [], []
        for part, piece in zip(key.parts, pieces, strict=True):
            start, end = max(found.start - offset, 0), min(found.end - offset, len(piece))
            if start < end and isinstance(part, Literal):
                places.append(part.place.within(start, end))
                private.append(piece[start:end])
            offset += len(piece)
        for place in places[:1]:
            span = place.span()
            hidden = (*(text for text in private if len(text) > 2), span.text.strip("\"'"))
            yield Finding(
                LEVEL, _message(found.kind), span, _ADVICE, related=trail(layout), private=hidden
            )


def _message(kind: str) -> str:
    return f"the cache key holds {kind}, which then spreads to logs and routing data"
