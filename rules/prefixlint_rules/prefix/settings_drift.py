"""A setting that the cache depends on changes within a conversation, or for one long prefix.

## What it finds

A change of output schema, reasoning effort, verbosity, image detail, service tier or `speed` within
one conversation or between requests that share a cacheable prefix. Within one conversation, also a
change of model or cache key and, at Anthropic, of `thinking`, `output_config.effort` or
`tool_choice`, which lose only the messages.

## Why it costs

These settings are rendered ahead of the messages or select the cache, so the same text under
another setting is a full miss.

## Bad

```python
from prompts import HANDBOOK

def ask(text):
    return client.responses.create(
        model="gpt-5.4", instructions=HANDBOOK, input=text, reasoning={"effort": "low"}
    )

def ask_again(text):
    return client.responses.create(
        model="gpt-5.4", instructions=HANDBOOK, input=text, reasoning={"effort": "high"}
    )
```

## Good

```python
from prompts import HANDBOOK

def ask(text):
    return client.responses.create(
        model="gpt-5.4", instructions=HANDBOOK, input=text, reasoning={"effort": "high"}
    )

def ask_again(text):
    return client.responses.create(
        model="gpt-5.4", instructions=HANDBOOK, input=text, reasoning={"effort": "high"}
    )
```

## Limits

A fallback inside an `except` block is left alone. So is a setting whose value is unknown. A model
that is switched by a count, a time or a list is mostly a fallback too, and `tool_choice` is the
cheapest way to stop a tool loop, so in code both are notes. So is a switch in another file than the
setting, or by state that only gates it: these seldom change within a conversation.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout, Zone
from prefixlint.model.request import Site
from prefixlint.model.source import Place
from prefixlint.model.terms import Setting
from prefixlint.model.values import GENERATED, Cause, Condition
from prefixlint.providers.common_settings import OUTPUT_SCHEMA
from prefixlint.providers.settings import (
    chosen,
    differ,
    image_details,
    settings_of,
)
from prefixlint.providers.threads import steps
from prefixlint_rules.doubts import STEADY_TEST
from prefixlint_rules.wording import about, longest_text, same_in_fixtures, sent, trail

LEVEL = Severity.WARNING
_IN_THREAD = "within one conversation, so the whole history misses the cache"


def check(layout: Layout) -> Iterator[Finding]:
    for setting in settings_of(layout) if layout.has_history else ():
        for path in setting.paths:
            if switch := layout.request.switches.get(".".join(path)):
                given = chosen(layout.request.body, setting)
                is_occasional = _is_occasional(
                    setting, switch, given.value.place if given else layout.request.place
                )
                yield Finding(
                    Severity.NOTE if is_occasional else LEVEL,
                    f"the {setting.label} can change {_IN_THREAD}",
                    (given.place if given else switch.place).span(),
                    _advice(layout, setting),
                    related=trail(layout, born=switch.place, shared=True),
                    cause=f"{layout.request.place.span().key}{setting.label}",
                    doubt=STEADY_TEST,
                )


def _is_occasional(setting: Setting, switch: Condition, given: Place) -> bool:
    """A fallback goes by a count, a time or a list, and `tool_choice` spares the tools."""
    subject = switch.subject
    is_counted = subject.cause is Cause.COUNTER and setting.routing
    falls_back = is_counted or subject.cause in (Cause.LOOP_ITEM, *GENERATED)
    # State that is reassigned may only gate the setting, as a host's address does.
    gates = subject.cause is Cause.SETTING and given.span() != switch.place.span()
    is_remote = given.source.path != switch.place.source.path
    return falls_back or gates or is_remote or ("tool_choice",) in setting.paths


def check_group(group: Group) -> Iterator[Finding]:
    for earlier, later in steps(group):
        yield from _compare(earlier, later, _IN_THREAD, in_thread=True)
    for pair in group.pairs:
        if pair.same_model and not pair.continues and pair.shared_before >= pair.later.minimum:
            cost = f"for one prefix, so its {about(pair.shared_before)} tokens are cached twice"
            yield from _compare(pair.earlier, pair.later, cost, in_thread=False)


def _compare(earlier: Layout, later: Layout, cost: str, in_thread: bool) -> Iterator[Finding]:
    requests = (earlier.request, later.request)
    if any(r.site is not Site.CALL or r.fallback for r in requests):
        return
    if earlier.prewarms or later.prewarms or requests[0].api is not requests[1].api:
        return
    for setting in settings_of(later):
        if not in_thread and (setting.routing or setting.voids is Zone.MESSAGE):
            continue
        was, now = (chosen(request.body, setting) for request in requests)
        if (was is None and earlier.request.body.rest) or (now is None and later.request.body.rest):
            continue
        if (given := now or was) and differ(was, now):
            message = f"the {setting.label} changes {cost}"
            yield _finding(earlier, later, message, given.place, _advice(later, setting))
    before = image_details(earlier)
    for image, (detail, place) in image_details(later).items():
        if before.get(image, (detail,))[0] != detail:
            message = "an image's `detail` changes, so the cache misses from that image on"
            yield _finding(earlier, later, message, place, "keep one `detail`")


def _finding(earlier: Layout, later: Layout, message: str, place: Place, advice: str) -> Finding:
    return Finding(
        LEVEL,
        message,
        place.span(),
        advice,
        related=(sent(earlier, "the other request"), *trail(later)),
        cause=same_in_fixtures(later, advice + longest_text(later)),
        layout=later,
        peer=earlier,
    )


def _advice(layout: Layout, setting: Setting) -> str:
    if setting is OUTPUT_SCHEMA:
        return "use one schema that fits every request, and say in the last turn what is wanted"
    updates = layout.model is not None and layout.model.updates_effort
    if updates and setting.reason == "reasoning_effort_changed":
        return "keep the request's effort fixed, and append a `configuration_update` item instead"
    return f"keep the {setting.label} the same for these requests"
