"""A prewarm prepares a cache entry that the live requests do not look for.

## What it finds

A request with `prewarm` (or, at Anthropic, `max_tokens=0`) whose model, tools, key, settings or
prefix differs from every other request that shares its text.

## Why it costs

The prewarm pays the write price for nothing, and the first live request still misses.

## Bad

```python
from prompts import HANDBOOK

BLOCK = {"type": "input_text", "text": HANDBOOK, "prompt_cache_breakpoint": {"mode": "explicit"}}
HEAD = {"role": "developer", "content": [BLOCK]}

def warm():
    options = {"prewarm": True}
    client.responses.create(model="gpt-6.1-sol", input=[HEAD], prompt_cache_options=options)

def ask(question):
    turns = [HEAD, {"role": "user", "content": question}]
    return client.responses.create(model="gpt-6.1-sol", input=turns, prompt_cache_key="desk")
```

## Good

```python
from prompts import HANDBOOK

BLOCK = {"type": "input_text", "text": HANDBOOK, "prompt_cache_breakpoint": {"mode": "explicit"}}
HEAD = {"role": "developer", "content": [BLOCK]}
SHARED = {"model": "gpt-6.1-sol", "prompt_cache_key": "desk"}

def warm():
    client.responses.create(**SHARED, input=[HEAD], prompt_cache_options={"prewarm": True})

def ask(question):
    return client.responses.create(**SHARED, input=[HEAD, {"role": "user", "content": question}])
```

## Limits

A prewarm that shares no text with any request in sight is not reported.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections import defaultdict
from collections.abc import Iterator

from prefixlint.model.changes import describe_change
from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout
from prefixlint.model.request import Site
from prefixlint.model.source import Place
from prefixlint.providers.boundaries import opening_end
from prefixlint.providers.comparison import compare
from prefixlint.providers.rendering import canonical
from prefixlint.providers.settings import chosen, differ, settings_of
from prefixlint.providers.tool_lists import tools_key
from prefixlint.providers.transcript import UNKNOWN, Transcript
from prefixlint_rules.wording import quoted, sent, shown_or_described, trail

LEVEL = Severity.WARNING
_MAX_COMPARED = 50


def check_group(group: Group) -> Iterator[Finding]:
    warmers = [Transcript(layout) for layout in group.layouts if layout.prewarms]
    live: defaultdict[int, list[Transcript]] = defaultdict(list)
    for layout in group.layouts if warmers else ():
        if not layout.prewarms and layout.request.site is Site.CALL:
            transcript = Transcript(layout)
            for anchor in transcript.anchors():
                live[anchor].append(transcript)
    peers = {
        warm: list({peer: None for a in warm.anchors() for peer in live[a][:_MAX_COMPARED]})
        for warm in warmers
    }
    found = {warm: [_mismatch(warm, peer) for peer in peers[warm]] for warm in warmers}
    # One call is seen on several paths, and a live request may show only some of them.
    served = {warm.layout.request.place.span() for warm in warmers if not all(found[warm])}
    for warm, meant_for in peers.items():
        if warm.layout.request.place.span() in served:
            continue
        if meant_for and (first := found[warm][0]):
            what, place, quote = first
            yield Finding(
                LEVEL,
                f"this prewarm differs from the live requests in {what}, so what it writes is "
                "never read",
                place.span(),
                "build the prewarm and the live request from the same model, tools, key and prefix",
                related=(sent(meant_for[0].layout, "a live request"), *trail(warm.layout)),
                quote=quote,
                layout=warm.layout,
                peer=meant_for[0].layout,
            )


def _mismatch(warm: Transcript, live: Transcript) -> tuple[str, Place, str] | None:
    """What differs, where, and the finding's quote."""
    own, other = warm.layout.request, live.layout.request
    if not own.body.rest and not other.body.rest:
        for setting in settings_of(warm.layout):
            here, there = chosen(own.body, setting), chosen(other.body, setting)
            left_out = {given is None or given.is_default for given in (here, there)}
            if len(left_out) > 1 or differ(here, there):
                return f"its {setting.label}", here.place if here else own.place, ""
        if _tools(warm.layout) != _tools(live.layout):
            return "its tools", own.body.keys.get(tools_key(own.body), own.place), ""
    pair, gaps = compare(live, warm, "")
    slip = pair.divergence
    if not slip or UNKNOWN in slip.earlier.text + slip.later.text:
        return None
    if gaps[0].later.start >= _warmed_length(warm):
        return None
    what, quote = shown_or_described(
        f"having {quoted(slip.later.text)} for {quoted(slip.earlier.text)}",
        str(describe_change(slip.earlier.text, slip.later.text)),
        warm.layout,
        live.layout,
    )
    return what, slip.later.place, quote


def _warmed_length(warm: Transcript) -> int:
    """The characters of its shortest prefix that is written."""
    marked = [marker.end for marker in warm.layout.breakpoints]
    prefix = warm.layout.segments[: min(marked, default=opening_end(warm.layout) or 0)]
    placed = zip(warm.starts, warm.segments, strict=True)
    return max((start + len(each.text) for start, each in placed if each in prefix), default=0)


def _tools(layout: Layout) -> list[str | None]:
    return [canonical(tool.value) or tool.name for tool in layout.tools]
