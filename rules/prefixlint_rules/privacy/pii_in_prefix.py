"""Personal data is in a prefix that the request asks to keep for an hour or more.

## What it finds

A value that flows from a personal field, or a plainly real literal, ahead of a `1h` or `12h`
breakpoint or in a request with `24h` retention. A literal is plainly real when it is a card number,
an IBAN or a national id with valid check digits, a mobile number, or a person's own email address.

## Why it costs

The vendor stores the prefix for as long as it was asked to, which a retention policy or a promise
to delete data may not allow. A prefix with one person's data is also of no use to anyone else.

## Bad

```python
from prompts import HANDBOOK

def ask(customer, question):
    return client.responses.create(
        model="gpt-5.4",
        prompt_cache_retention="24h",
        instructions=HANDBOOK,
        input=f"From {customer.email}: {question}",
    )
```

## Good

```python
from prompts import HANDBOOK

def ask(customer, question):
    return client.responses.create(
        model="gpt-5.4",
        prompt_cache_retention="24h",
        instructions=HANDBOOK,
        input=f"From customer {customer.id}: {question}",
    )
```

## Limits

Only a lifetime that the request spells out counts, although a vendor's default may be as long.
Literal names, street addresses and fixed lines are not reported: in a prompt, most are the
company's own or belong to an example. Nor are the well-known test numbers.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, Segment
from prefixlint.model.personal import find_plainly_real
from prefixlint.model.profile import Caching
from prefixlint.model.values import string
from prefixlint.providers.boundaries import writes
from prefixlint.providers.parameters import RETENTION
from prefixlint_rules.wording import same_in_fixtures, trail

LEVEL = Severity.NOTE
_LONG = ("1h", "12h", "24h")
_ADVICE = "send an opaque id in its place, or keep it out of what is cached for so long"


def check(layout: Layout) -> Iterator[Finding]:
    end, ttl = _long_lived(layout)
    prefix = [segment for segment in layout.segments[:end] if segment.block.cacheable]
    if all(s.sized for s in prefix) and sum(s.tokens for s in prefix) < layout.minimum:
        return
    for segment in prefix:
        yield from _search(layout, segment, ttl)


def _long_lived(layout: Layout) -> tuple[int, str]:
    """The end of what is kept for an hour or more, and the lifetime that was asked for."""
    if layout.caching in (None, Caching.PREFIX):
        asked = [(len(layout.segments), string(layout.request.body.get(RETENTION)))]
    else:
        asked = [(write.end, write.ttl) for write in writes(layout)]
    lasting = ((end, ttl) for end, ttl in asked if ttl and ttl in _LONG)
    return max(lasting, default=(0, ""))


def _search(layout: Layout, segment: Segment, ttl: str) -> Iterator[Finding]:
    where = f"a prefix that the vendor is asked to store for `{ttl}`"
    if segment.hole and (personal := segment.hole.value.traits.personal):
        yield Finding(
            LEVEL,
            f"{personal.kind} flows into {where}",
            segment.place.span(),
            _ADVICE,
            related=trail(layout, segment.hole, personal.place),
            private_kind=personal.kind,
        )
    for found in find_plainly_real(segment.text):
        yield Finding(
            LEVEL,
            f"{found.kind} is written into {where}",
            segment.place.within(found.start, found.end).span(),
            _ADVICE,
            related=trail(layout),
            private=(segment.text[found.start : found.end],),
            cause=same_in_fixtures(layout, found.kind),
        )
