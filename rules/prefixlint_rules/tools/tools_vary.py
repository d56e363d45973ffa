"""Tools are added or dropped within a conversation.

## What it finds

Two calls that send the same history with different tools, a tool list that is chosen or filtered
anew on each step, and fixtures that continue one another with different tools.

## Why it costs

Tools are rendered ahead of the history, so one tool more or less voids all of it.

## Bad

```python
TOOLS = [{"type": "web_search"}]

class Chat:
    def __init__(self):
        self.turns = []

    def ask(self, text):
        self.turns.append({"role": "user", "content": text})
        return client.responses.create(model="gpt-5.4", tools=TOOLS, input=self.turns)

    def summarise(self):
        turns = [*self.turns, {"role": "user", "content": "Sum this up."}]
        return client.responses.create(model="gpt-5.4", input=turns)
```

## Good

```python
TOOLS = [{"type": "web_search"}]

class Chat:
    def __init__(self):
        self.turns = []

    def ask(self, text):
        self.turns.append({"role": "user", "content": text})
        return client.responses.create(model="gpt-5.4", tools=TOOLS, input=self.turns)

    def summarise(self):
        turns = [*self.turns, {"role": "user", "content": "Sum this up."}]
        return client.responses.create(
            model="gpt-5.4", tools=TOOLS, tool_choice="none", input=turns
        )
```

## Limits

Calls with another model or another system text share no cache anyway, and are not compared.
Tools with `defer_loading` are not part of the prefix. A list that depends on state which another
file reassigns is a note, since that is mostly a setting.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import Group, model_name
from prefixlint.model.layout import Layout
from prefixlint.model.request import Request, Site
from prefixlint.model.source import Place
from prefixlint.model.values import LATER_ROUND, Cause, Lifetime
from prefixlint.providers.threads import steps
from prefixlint.providers.tool_lists import open_lists, rendered_tools, restricting_tools, tools_key
from prefixlint_rules.doubts import STEADY_TEST
from prefixlint_rules.wording import longest_text, same_in_fixtures, sent, trail

LEVEL = Severity.WARNING
_COST = "so the whole history misses the cache"


def check(layout: Layout) -> Iterator[Finding]:
    if not layout.has_history:
        return
    places = [
        hole.place
        for hole in open_lists(layout)
        if hole.value.lifetime is Lifetime.CALL
        and hole.value.cause is Cause.LOOKUP
        and not hole.value.traits.unordered
    ]
    if switch := layout.request.switches.get("tools"):
        places.append(switch.place)
    for place in places[:1]:
        message = (
            f"the tools are picked anew for each step of a conversation, {_COST} when they change"
        )
        counted = (
            switch and switch.subject.cause is Cause.COUNTER and switch.subject.name != LATER_ROUND
        )
        if counted and len(places) == 1:
            message = f"the tools change on the last round, or after so many, {_COST} there"
        # State that is reassigned far from the call is mostly a setting, which stays as it is.
        is_far = place.source.path != layout.request.place.source.path
        is_set = is_far and switch and switch.subject.cause is Cause.SETTING and len(places) == 1
        yield Finding(
            Severity.NOTE if is_set else LEVEL,
            message,
            place.span(),
            _advice(layout),
            related=trail(layout),
            doubt=STEADY_TEST,
        )


def check_group(group: Group) -> Iterator[Finding]:
    for step in steps(group):
        fewer, more = sorted(step, key=lambda layout: len(layout.tools))
        if model_name(fewer) != model_name(more) or not (_shows_tools(fewer) and more.tools):
            continue
        names, others = set(rendered_tools(fewer)), set(rendered_tools(more))
        if (
            (names and None in names | others)
            or names == others
            or _is_only_written_out(fewer.request)
        ):
            continue
        differing = ", ".join(f"`{name}`" for name in sorted(filter(None, names ^ others))[:3])
        place = _where_they_part(fewer.request, more.request)
        yield Finding(
            LEVEL,
            f"this step of a conversation differs from another in {differing or 'its tools'}, "
            f"{_COST}",
            place.span(),
            _advice(fewer),
            related=(sent(more, "the other step"), *trail(fewer)),
            cause=same_in_fixtures(fewer, longest_text(fewer)),
            layout=fewer,
            peer=more,
            doubt="one conversation is not shown to take both steps",
        )


def _where_they_part(fewer: Request, more: Request) -> Place:
    """The innermost call that the two steps do not share, whichever callers lead to them."""
    listed = fewer.body.keys.get(tools_key(fewer.body), fewer.place)
    if fewer.place.span() != more.place.span():
        return listed
    shared = {place.span() for place in more.filled}
    return next((each for each in reversed(fewer.filled) if each.span() not in shared), listed)


def _is_only_written_out(request: Request) -> bool:
    """Such a body may yet get its tools, or may be a record of the session."""
    return not request.recorded and request.place.span().text.startswith("{")


def _shows_tools(layout: Layout) -> bool:
    request = layout.request
    return request.site is Site.CALL and bool(layout.tools or not request.body.rest)


def _advice(layout: Layout) -> str:
    return f"send the same tools on every step, and {restricting_tools(layout)}"
