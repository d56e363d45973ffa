"""Text is written into the prompt in an order that is not fixed.

## What it finds

A set, a `glob`, a `listdir`, a shuffle or completion order that is written into cacheable text:
ahead of a history, or ahead of at least 256 stable tokens, or in system text.

## Why it costs

Each process iterates a set of strings in its own order, and each machine lists a folder in its
own. Workers then fail to share a prefix, and every restart begins with a cold cache.

## Bad

```python
from prompts import HANDBOOK

TOPICS = {"billing", "delivery", "returns"}

def ask(question):
    system = f"Topics: {', '.join(TOPICS)}. {HANDBOOK}"
    return client.responses.create(model="gpt-5.4", instructions=system, input=question)
```

## Good

```python
from prompts import HANDBOOK

TOPICS = {"billing", "delivery", "returns"}

def ask(question):
    system = f"Topics: {', '.join(sorted(TOPICS))}. {HANDBOOK}"
    return client.responses.create(model="gpt-5.4", instructions=system, input=question)
```

## Limits

`json.dumps` without `sort_keys` is no fault, because dicts keep their order. Nothing is reported
past a value that changes on every call, or when the members themselves do, since sorting would
not bring the cache back. A folder's order seldom moves on one machine, so it is a warning only in
system text that has the files' contents or 256 tokens behind it, and not in a command that one
person runs. There, any order in a one-shot request's turn is a note too.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, Zone, stable_tokens
from prefixlint.model.request import Site
from prefixlint.model.values import Disorder, Lifetime
from prefixlint.providers.reuse import WORTH_REPORTING, changes, history_follows, is_throwaway
from prefixlint_rules.wording import about, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    for index, segment in enumerate(layout.segments):
        if is_throwaway(segment) or (changes(segment) and not segment.block.is_system):
            return
        unordered = segment.hole and segment.hole.value.traits.unordered
        block = segment.block
        if not unordered or block.zone is Zone.TOOLS or not block.cacheable:
            continue
        steady_members = segment.lifetime <= Lifetime.PROCESS or block.is_system
        if unordered.kind is Disorder.RANKING or not steady_members:
            continue
        stranded = stable_tokens(layout.segments[index + 1 :])
        history = history_follows(layout, index)
        # A template's role is a guess, but a fixed set has no business in any system text.
        is_fixed_set = unordered.kind is Disorder.SET and segment.lifetime <= Lifetime.PROCESS
        sent_as_system = block.is_system and (
            is_fixed_set or layout.request.site is not Site.TEMPLATE
        )
        if stranded >= WORTH_REPORTING or history or sent_as_system:
            # A folder's order seldom moves on one machine, so a conversation keeps its cache.
            on_disk = unordered.kind is Disorder.FILE_SYSTEM
            strands_text = sent_as_system and stranded >= WORTH_REPORTING
            lists_contents = sent_as_system and on_disk and _lists_contents(layout, index)
            is_evident = lists_contents or (is_fixed_set and strands_text)
            lost = f"{about(stranded)} stable tokens" if stranded >= WORTH_REPORTING else "all"
            lost = "the history" if history else lost
            yield Finding(
                LEVEL if strands_text or lists_contents or not on_disk else Severity.NOTE,
                f"this text takes its order from {unordered.kind.value}, so it and {lost} after it "
                "miss the cache whenever the order changes",
                (unordered.iterated or segment.place).span(),
                "give it a fixed order, with `sorted()` or a list",
                label="the order is not fixed",
                related=trail(layout, segment.hole, unordered.born),
                stranded_tokens=stranded,
                between_runs=on_disk or not (block.is_system or history),
                doubt="" if is_evident else "the order is not shown to change between calls",
                yields_to="tools-unstable-order",
            )


def _lists_contents(layout: Layout, index: int) -> bool:
    """Whether the files themselves follow, and not only their names."""
    block, following = layout.segments[index].block, layout.segments[index + 1 :]
    return any(
        each.hole.value.traits.from_file if each.hole else each.place.source.path.suffix != ".py"
        for each in following
        if each.block is block
    )
