"""A request has more markers than the API writes.

## What it finds

At Anthropic and on Bedrock, more than four markers. At OpenAI it is a warning, when the new markers
exceed the write slots: three in implicit mode and four in explicit mode. Markers from earlier turns
do not count there.

## Why it costs

Anthropic answers with a 400. OpenAI writes only the latest ones, so the first markers, which cover
the most stable text, are never written.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    mark = {"cache_control": {"type": "ephemeral"}}
    system = [{"type": "text", "text": part, **mark} for part in ("a", "b", "c", "d", HANDBOOK)]
    turns = [{"role": "user", "content": question}]
    return client.messages.create(model="claude-sonnet-4-6", system=system, messages=turns)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    system = [{"type": "text", "text": part} for part in ("a", "b", "c", "d", HANDBOOK)]
    system[-1]["cache_control"] = {"type": "ephemeral"}
    turns = [{"role": "user", "content": question}]
    return client.messages.create(model="claude-sonnet-4-6", system=system, messages=turns)
```

## Limits

A marker on the members of a list of unknown length counts once, with three exceptions: each new
turn takes it into the stored history and no code removes one; a loop puts it on every turn; or a
loop puts it on every tool call of a turn.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.layout import Layout, Zone
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.providers.boundaries import effective_markers, marker_slots
from prefixlint.providers.markers import is_strict
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR
_PILED = (
    (
        "stays on every turn of the history",
        "mark a copy of the newest turn, or remove the marker from the earlier ones",
    ),
    ("goes on every tool call of a turn", "mark only the last block of the turn"),
)


def check(layout: Layout) -> Iterator[Finding]:
    markers = list({marker.end: marker for marker in effective_markers(layout)}.values())
    slots, request = marker_slots(layout), layout.request
    refuses = is_strict(request)
    unknown_host = layout.model is None and request.route.translates
    if (
        (piled := request.piled_marker)
        and (refuses or (layout.model and layout.caching is Caching.MARKERS) or unknown_host)
        and request.site is Site.CALL
    ):
        where, advice = _PILED[piled.on_calls]
        loop = [Related(piled.loop.span(), "the loop")] if piled.loop else []
        yield Finding(
            LEVEL,
            f"this marker {where}, and more than {slots} get a 400",
            piled.key.span(),
            advice,
            related=(*loop, *trail(layout)),
        )
    if len(markers) <= slots or request.site is not Site.CALL:
        return
    if refuses:
        yield Finding(
            LEVEL,
            f"this request has {len(markers)} markers, and more than {slots} get a 400",
            markers[slots].place.span(),
            "keep the last marker of each part that changes at its own pace, and remove the others",
            related=trail(layout),
        )
    elif layout.certain_model and layout.caching is Caching.BREAKPOINTS:
        answered = _end_of_earlier_turns(layout)
        new = [marker for marker in markers if marker.end > answered]
        if len(new) > slots:
            yield Finding(
                Severity.WARNING,
                f"only the latest {slots} of these {len(new)} new markers are written, so this "
                "prefix is never cached by itself",
                new[0].place.span(),
                f"keep at most {slots} markers",
                related=trail(layout),
            )


def _end_of_earlier_turns(layout: Layout) -> int:
    earlier = (
        end
        for end, segment in enumerate(layout.segments, 1)
        if segment.block.role == "assistant" or segment.block.zone in (Zone.HISTORY, Zone.UNSEEN)
    )
    return max(earlier, default=0)
