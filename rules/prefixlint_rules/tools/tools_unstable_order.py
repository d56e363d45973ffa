"""The order of the tools is not fixed.

## What it finds

A tool list whose order comes from a set, a shuffle, the file system, completion order or a ranking
that is made anew for each call.

## Why it costs

Tools are rendered first. Whenever their order changes, the whole request misses the cache.

## Bad

```python
ENABLED = {"search", "book"}

def ask(text):
    tools = [{"type": "function", "name": name} for name in ENABLED]
    return client.responses.create(model="gpt-5.4", tools=tools, input=text)
```

## Good

```python
ENABLED = {"search", "book"}

def ask(text):
    tools = [{"type": "function", "name": name} for name in sorted(ENABLED)]
    return client.responses.create(model="gpt-5.4", tools=tools, input=text)
```

## Limits

A set of one member, or of integers, has a fixed order and is not reported. In a command that one
person runs, a folder's order and a ranking that is made once a run are notes.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.values import Disorder, Lifetime
from prefixlint.providers.tool_lists import open_lists, restricting_tools
from prefixlint_rules.wording import on_any_path, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    for hole in open_lists(layout):
        if (unordered := hole.value.traits.unordered) is None:
            continue
        is_ranked = unordered.kind is Disorder.RANKING
        if is_ranked and hole.value.lifetime < Lifetime.SESSION:
            continue
        yield Finding(
            LEVEL,
            f"the tools take their order from {unordered.kind.value}, so the whole request "
            "misses the cache whenever that order changes",
            (unordered.iterated or hole.place).span(),
            f"send all tools in one order, and {restricting_tools(layout)}"
            if is_ranked
            else "sort the tools by name",
            label="the order is not fixed",
            related=trail(layout, born=unordered.born),
            stranded_tokens=stable_tokens(layout.segments),
            subject=on_any_path(layout),
            between_runs=unordered.kind is Disorder.FILE_SYSTEM
            or (is_ranked and hole.value.lifetime is Lifetime.SESSION),
        )
