"""A marker sits on something that does not take one.

## What it finds

| API | Takes a marker | Does not |
|---|---|---|
| Responses | `input_text`, `input_image`, `input_file`, also in a tool's output; audio and video from the user | messages, items, tools, the request, `refusal`, blocks of an assistant message, Chat's block types |
| Chat | `text`; `image_url`, `input_audio` and `file` from the user | messages, tools, the request, `refusal`, Responses' block types |
| Anthropic | the request, tools, most blocks | messages, `thinking`, `redacted_thinking`, empty text, deferred tools |
| Converse | a list member of its own in `system`, `content` or `tools` | a second key of a block, a tool result's content, the end of a video or of a document that is no PDF, Nova's tools |

On `output_text`, and on the blocks inside a `tool_result` at Anthropic, it is a warning, because
reports disagree on whether it works. On Bedrock, Claude up to 4.6 takes none on the request.

## Why it costs

The API refuses the request, or the marker caches nothing.

## Bad

```python
from prompts import HANDBOOK

def ask(question):
    head = {"role": "developer", "content": HANDBOOK}
    head["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [head, {"role": "user", "content": question}]
    return client.responses.create(model="gpt-5.6-sol", input=turns)
```

## Good

```python
from prompts import HANDBOOK

def ask(question):
    block = {"type": "input_text", "text": HANDBOOK}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [{"role": "developer", "content": [block]}, {"role": "user", "content": question}]
    return client.responses.create(model="gpt-5.6-sol", input=turns)
```

## Limits

Block types that this release does not know are not judged. Nor are requests through a gateway,
which may move markers to where they belong. LiteLLM moves `cache_control`, but hands
`prompt_cache_breakpoint` to OpenAI as it is written, so that one is judged, unless the
project sets `drop_params`, a base URL or a router.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.profile import Caching
from prefixlint.model.values import Unknown, field, string
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR


def check(layout: Layout) -> Iterator[Finding]:
    if layout.certain_model and layout.caching is Caching.PREFIX:
        return  # No place takes one there, which is unsupported-cache-option's finding.
    for marker in layout.markers:
        # On one of several paths, an empty text is mostly a default that is never sent.
        may_be_filled = layout.request.alternatives > 1 and string(field(marker.on, "text")) == ""
        if marker.holder is Holder.INSTRUCTIONS or may_be_filled:
            continue
        if marker.verdict is Verdict.REFUSED:
            severity, outcome = LEVEL, "does not take one, so the request fails or caches nothing"
        elif marker.verdict is Verdict.DISPUTED and not isinstance(marker.value, Unknown):
            severity, outcome = Severity.WARNING, "is not documented to take one and may ignore it"
        else:
            continue
        holder = layout.request.api.holder_name(marker) or _holder(marker)
        yield Finding(
            severity,
            f"`{marker.key}` is on {holder}, which {outcome}",
            marker.place.span(),
            layout.request.api.marker_advice(marker),
            related=trail(layout),
        )


def _holder(marker: Marker) -> str:
    kind = string(field(marker.on, "type"))
    if marker.holder is Holder.BLOCK and string(field(marker.on, "text")) == "":
        return "an empty text block"
    if marker.holder is Holder.BLOCK and kind:
        return f"a block of type `{kind}`" + (f" from the {marker.role}" if marker.role else "")
    return marker.holder.value
