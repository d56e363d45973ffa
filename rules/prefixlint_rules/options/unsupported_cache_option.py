"""A cache option or marker is sent to a model or deployment that has no such thing.

## What it finds

`prompt_cache_options` or `prompt_cache_breakpoint` before GPT-5.6, and breakpoints on a provisioned
Azure deployment before GPT-6. One vendor's marker sent straight to another is a warning.

At Gemini, `system_instruction`, `tools` or `tool_config` beside `cached_content`. On Bedrock, a
`ttl` on a model that has only one lifetime is a warning.

## Why it costs

The request gets a 400. The other vendor's marker may be ignored, and then caches nothing.

## Bad

```python
def ask(question):
    return client.responses.create(
        model="gpt-5.4", input=question, prompt_cache_options={"ttl": "30m"}
    )
```

## Good

```python
def ask(question):
    return client.responses.create(
        model="gpt-5.6-sol", input=question, prompt_cache_options={"ttl": "30m"}
    )
```

## Limits

Markers that a gateway may translate are not judged. LiteLLM hands `prompt_cache_breakpoint` to
OpenAI as it is written, so that one is judged unless the project sets `drop_params`, a base URL or
a router. `comparison_response_id` alone is let through, since its effect on earlier models is not
documented.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://learn.microsoft.com/en-us/azure/foundry/openai/how-to/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, Verdict
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.terms import Refusal
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR


def check(layout: Layout) -> Iterator[Finding]:
    request = layout.request
    if request.site is not Site.CALL:
        return
    refusals = (*request.api.refusals(layout), *request.route.refusals(layout), *_foreign(layout))
    for place, message, advice, certain in refusals:
        severity = LEVEL if certain else Severity.WARNING
        yield Finding(severity, message, place.span(), advice, related=trail(layout))


def _foreign(layout: Layout) -> Iterator[Refusal]:
    api = layout.request.api
    is_sure = layout.request.whole and layout.certain_model
    if layout.request.route.translates or (api.lent and not is_sure):
        return
    own = None if layout.caching is Caching.PREFIX else api.marking
    for marker in layout.markers:
        if marker.verdict is Verdict.FOREIGN:
            message = f"`{marker.key}` is another vendor's marker, so it caches nothing here"
            yield Refusal(marker.place, message, f"use `{own.key}`" if own else "remove it", False)
