"""A tool's description or schema holds a value that changes.

## What it finds

A per-call or per-session value, or content in no fixed order, inside a tool definition. In
fixtures: one tool with two definitions within a conversation or ahead of a shared long prefix.
A bare date is a note.

## Why it costs

Tools are rendered first, so the change voids the system text and the history as well.

## Bad

```python
from datetime import datetime

def ask(text):
    tool = {"type": "function", "name": "book", "description": f"Book after {datetime.now()}."}
    return client.responses.create(model="gpt-5.4", tools=[tool], input=text)
```

## Good

```python
def ask(text):
    tool = {"type": "function", "name": "book", "description": "Book a future slot."}
    return client.responses.create(model="gpt-5.4", tools=[tool], input=text)
```

## Limits

Only function definitions are read. The credentials and ids of hosted tools are not rendered.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.values import (
    GENERATED,
    Disorder,
    Fields,
    Hole,
    Lifetime,
    Run,
    Value,
    holes,
)
from prefixlint.providers.rendering import canonical
from prefixlint.providers.tool_lists import defined_by, rendered_tools
from prefixlint_rules.doubts import STEADY_VALUE
from prefixlint_rules.wording import about, how_often, same_in_fixtures, subject, trail

LEVEL = Severity.WARNING
_DEFINING_KEYS = ("description", "parameters", "input_schema")
_ADVICE = "keep the definition fixed, and give the value in the newest turn or in the tool's result"


def check(layout: Layout) -> Iterator[Finding]:
    for tool in layout.tools:
        generated_only = isinstance(tool.value, Run)  # Its members differ from one another.
        for definition in tool.value.items if isinstance(tool.value, Run) else (tool.value,):
            for hole in _holes_in(definition):
                if finding := _judge(layout, hole, generated_only):
                    yield finding
                    break


def _holes_in(tool: Value) -> Iterator[Hole]:
    for key in _DEFINING_KEYS:
        yield from holes(defined_by(tool, key))


def _judge(layout: Layout, hole: Hole, generated_only: bool) -> Finding | None:
    value = hole.value
    stranded = stable_tokens(layout.segments)
    cost = f"so the whole request ({about(stranded)} stable tokens in sight) misses the cache"
    if (unordered := value.traits.unordered) and unordered.kind is not Disorder.RANKING:
        return Finding(
            LEVEL,
            f"part of a tool's definition takes its order from {unordered.kind.value}, {cost} "
            "whenever that order changes",
            (unordered.iterated or hole.place).span(),
            "give it a fixed order, with `sorted()` or a list",
            related=trail(layout, hole, unordered.born),
            subject=str(hole.place.span().key),
            stranded_tokens=stranded,
        )
    if value.lifetime < Lifetime.DAY or (generated_only and value.cause not in GENERATED):
        return None
    return Finding(
        Severity.NOTE if value.lifetime is Lifetime.DAY else LEVEL,
        f"{subject(hole)} in a tool's definition changes {how_often(value)}, {cost}",
        hole.place.span(),
        _ADVICE,
        related=trail(layout, hole),
        stranded_tokens=stranded,
        doubt="" if value.cause in GENERATED else STEADY_VALUE,
    )


def check_group(group: Group) -> Iterator[Finding]:
    for pair in group.pairs:
        related = pair.continues or pair.shared_before >= pair.later.minimum
        if not (related and pair.same_model and pair.later.request.recorded):
            continue
        before, after = rendered_tools(pair.earlier), rendered_tools(pair.later)
        for name in after if before.keys() == after.keys() else ():
            if name and _rendering(before[name]) != _rendering(after[name]):
                yield Finding(
                    LEVEL,
                    f"the definition of `{name}` differs between requests, so the "
                    f"{about(pair.shared_before)} tokens that they share after it miss the cache",
                    _first_difference(before[name], after[name]).place.span(),
                    _ADVICE,
                    related=(Related(before[name].place.span(), "the other definition"),),
                    stranded_tokens=pair.shared_before,
                    cause=same_in_fixtures(pair.later, name),
                    layout=pair.later,
                    peer=pair.earlier,
                )


def _rendering(value: Value | None) -> tuple[str | None, list[str]]:
    return canonical(value), list(_property_names(value))


def _property_names(value: Value | None) -> Iterator[str]:
    """The model sees a schema's properties in the order in which they are written."""
    if isinstance(value, Fields):
        if isinstance(properties := value.get("properties"), Fields):
            yield from properties.entries
        for key in sorted(value.entries):
            yield from _property_names(value.entries[key])


def _first_difference(was: Value | None, now: Value) -> Value:
    if isinstance(was, Fields) and isinstance(now, Fields):
        for key, entry in now.entries.items():
            if _rendering(was.entries.get(key)) != _rendering(entry):
                return _first_difference(was.entries.get(key), entry)
    return now
