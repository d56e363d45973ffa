"""Two requests share a long text, but a fixed slip ahead of it keeps them from sharing its cache.

## What it finds

Requests for one model that have at least 256 tokens in common after a difference in whitespace,
letter case, punctuation or the order of a few words, or after a tag or a short section that only
one of them has.

## Why it costs

Each spelling of the prefix is written, kept warm and paid for separately.

## Bad

```python
from prompts import HANDBOOK

def by_chat(text):
    return client.responses.create(model="gpt-5.4", instructions=HANDBOOK, input=text)

def by_mail(text):
    return client.responses.create(model="gpt-5.4", instructions=" " + HANDBOOK, input=text)
```

## Good

```python
from prompts import HANDBOOK

def by_chat(text):
    return client.responses.create(model="gpt-5.4", instructions=HANDBOOK, input=text)

def by_mail(text):
    return client.responses.create(model="gpt-5.4", instructions=HANDBOOK, input=text)
```

## Limits

Prompts that open with different words are taken for different prompts. So are requests with
different tools, and those whose extra section is more than a quarter of the shared text.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.changes import describe_change
from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Difference, Group
from prefixlint.model.layout import stable_tokens
from prefixlint.model.request import Site
from prefixlint.model.tokens import estimate_tokens
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint_rules.wording import about, quoted, same_in_fixtures, shown_or_described, trail

LEVEL = Severity.WARNING


def check_group(group: Group) -> Iterator[Finding]:
    for pair in group.pairs:
        slip, sides = pair.divergence, (pair.earlier, pair.later)
        if not slip or slip.kind is not Difference.SLIP or not pair.same_model:
            continue
        if any(side.prewarms or side.request.site is Site.TEMPLATE for side in sides):
            continue
        extra = estimate_tokens(slip.earlier.text + slip.later.text)
        if (
            slip.shared_after < max(WORTH_REPORTING, 4 * extra)
            or stable_tokens(pair.later.segments) < pair.later.minimum
            or [tool.name for tool in sides[0].tools] != [tool.name for tool in sides[1].tools]
        ):
            continue
        (here, layout), (there, peer) = sorted(
            [(slip.later, pair.later), (slip.earlier, pair.earlier)],
            key=lambda side: -len(side[0].text),
        )
        difference, quote = shown_or_described(
            f"this request has {quoted(here.text)} where another has {quoted(there.text)}",
            f"this request differs from another in {describe_change(there.text, here.text)}",
            *sides,
        )
        if not here.text and not there.text:
            difference = "this request puts its text in another role or message than another does"
        yield Finding(
            LEVEL,
            f"{difference}, so the {about(slip.shared_after)} tokens that they share after it are "
            "cached twice",
            here.place.span(),
            "build both from one text, or move the difference after the shared part",
            related=(Related(peer.request.place.span(), "the other request"), *trail(layout)),
            stranded_tokens=slip.shared_after,
            cause=same_in_fixtures(layout, f"{pair.anchor}{here.text}"),
            quote=quote,
            layout=layout,
            peer=peer,
        )
