"""A longer lifetime follows a shorter one.

## What it finds

At Anthropic and on Bedrock, a `1h` marker after a `5m` one, in the order tools, system, messages.
At OpenAI it is a warning, for `12h` after `30m`.

## Why it costs

Anthropic answers with a 400. OpenAI bills the whole prefix at the 12-hour write price, 2.5 times
the normal one, so the `30m` marker saves nothing.

## Bad

```json
{"model": "claude-sonnet-4-6",
 "system": [
   {"type": "text", "text": "Rules.", "cache_control": {"type": "ephemeral"}}],
 "messages": [{"role": "user", "content": [
   {"type": "text", "text": "Hello", "cache_control": {"type": "ephemeral", "ttl": "1h"}}]}]}
```

## Good

```json
{"model": "claude-sonnet-4-6",
 "system": [
   {"type": "text", "text": "Rules.", "cache_control": {"type": "ephemeral", "ttl": "1h"}}],
 "messages": [{"role": "user", "content": [
   {"type": "text", "text": "Hello", "cache_control": {"type": "ephemeral"}}]}]}
```

## Limits

A ttl whose value is unknown is not judged.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.providers.boundaries import writes
from prefixlint.providers.markers import KINDS
from prefixlint.providers.parameters import OPTIONS
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR


def check(layout: Layout) -> Iterator[Finding]:
    if layout.request.site is not Site.CALL or layout.caching is Caching.PREFIX:
        return
    points = [(marker.ttl, marker.place) for marker in layout.breakpoints]
    implicit = [write for write in writes(layout)[-1:] if write.marker is None]
    if options := layout.request.body.keys.get(OPTIONS):
        points += [(write.ttl, options) for write in implicit]
    for short, long, strict in {(k.short_ttl, k.long_ttl, k.strict): k for k in KINDS.values()}:
        billed = f"so the whole prefix is billed at the {long} write price"
        outcome = "so the request gets a 400" if strict else billed
        first = next((i for i, (ttl, _) in enumerate(points) if ttl == short), len(points))
        for place in [place for ttl, place in points[first:] if ttl == long][:1]:
            yield Finding(
                LEVEL if strict else Severity.WARNING,
                f"this `{long}` lifetime comes after a `{short}` one, {outcome}",
                place.span(),
                f"give the earlier marker `{long}` too, or this one `{short}`",
                related=(Related(points[first][1].span(), f"`{short}`"), *trail(layout)),
                doubt="the two markers may be on branches that exclude each other"
                * (layout.request.alternatives > 2),
            )
