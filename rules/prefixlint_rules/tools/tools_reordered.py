"""The same tools are listed in another order elsewhere.

## What it finds

Calls, or fixtures in one folder, that send the same tools to one model in different orders, at any
size. The order used most often is taken for the right one.

## Why it costs

Tools are rendered first, so two orders share no cache at all.

## Bad

```python
SEARCH = {"type": "function", "name": "search"}
BOOK = {"type": "function", "name": "book"}

def by_chat(text):
    return client.responses.create(model="gpt-5.4", tools=[SEARCH, BOOK], input=text)

def by_mail(text):
    return client.responses.create(model="gpt-5.4", tools=[BOOK, SEARCH], input=text)
```

## Good

```python
TOOLS = [{"type": "function", "name": "search"}, {"type": "function", "name": "book"}]

def by_chat(text):
    return client.responses.create(model="gpt-5.4", tools=TOOLS, input=text)

def by_mail(text):
    return client.responses.create(model="gpt-5.4", tools=TOOLS, input=text)
```

## Limits

Every tool's name must be known. Tools with one name and different descriptions are different tools.
Calls whose model is unknown are compared with each other.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections import defaultdict
from collections.abc import Iterator

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Group, model_name
from prefixlint.model.layout import Layout, Tool, stable_tokens
from prefixlint.model.source import Span
from prefixlint.model.values import string
from prefixlint.providers.tool_lists import defined_by, listed_tools, tools_key
from prefixlint_rules.wording import about, trail

LEVEL = Severity.WARNING
Order = tuple[str, ...]


def check_group(group: Group) -> Iterator[Finding]:
    toolsets: defaultdict[tuple[str | None, Order], dict[Order, list[Layout]]] = defaultdict(dict)
    for layout in group.layouts:
        order = tuple(tool.name for tool in layout.tools if tool.name)
        if len(order) == len(layout.tools) > 1:
            orders = toolsets[model_name(layout), tuple(sorted(map(_identity, layout.tools)))]
            orders.setdefault(order, []).append(layout)
    for orders in toolsets.values():
        if len(orders) > 1:
            usual = max(orders, key=lambda order: len({_listed(each) for each in orders[order]}))
            for order, layouts in orders.items():
                if order != usual:
                    yield from (
                        _finding(layout, order, orders[usual][0], usual) for layout in layouts
                    )


def _identity(tool: Tool) -> str:
    """Tools that only share a name would share no cache in any order."""
    described = defined_by(tool.value, "description")
    return f"{tool.name}: {string(described)}"


def _listed(layout: Layout) -> Span:
    body = layout.request.body
    return (listed_tools(body) or body).place.span()


def _finding(layout: Layout, order: Order, peer: Layout, usual: Order) -> Finding:
    here, there = next(names for names in zip(order, usual, strict=True) if names[0] != names[1])
    body, stranded = layout.request.body, stable_tokens(layout.segments)
    recorded = layout.request.recorded
    return Finding(
        LEVEL,
        f"`{here}` comes before `{there}` here and after it elsewhere, so these requests share no "
        f"cache ({about(stranded)} stable tokens)",
        body.keys.get(tools_key(body), body.place).span() if recorded else _listed(layout),
        "build the list in one place, or give it the same order everywhere",
        related=(Related(_listed(peer), "the other order"), *trail(layout)),
        stranded_tokens=stranded,
        layout=layout,
        peer=peer,
    )
