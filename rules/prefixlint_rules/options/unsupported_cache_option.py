"""A cache option or marker is sent to a model or deployment that has no such thing.

## What it finds

`prompt_cache_options` or `prompt_cache_breakpoint` before GPT-5.6, and breakpoints on a provisioned
Azure deployment before GPT-6. One vendor's marker sent straight to the other is a warning.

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
from prefixlint.model.layout import Layout, Marker, Verdict
from prefixlint.model.profile import Caching
from prefixlint.model.request import Api, Route, Site
from prefixlint.model.values import Fields
from prefixlint.providers.markers import BREAKPOINT, native_key
from prefixlint.providers.parameters import OPTIONS
from prefixlint_rules.wording import model_named, trail

LEVEL = Severity.ERROR
_GUARD = "send it only to GPT-5.6 and later; earlier models cache without it"


def check(layout: Layout) -> Iterator[Finding]:
    request, model = layout.request, layout.certain_model
    if request.site is not Site.CALL:
        return
    if model and model.caching is Caching.PREFIX and _sets_options(request.body):
        message = f"{model_named(layout)} does not take `{OPTIONS}`, so the request gets a 400"
        span = request.body.keys.get(OPTIONS, request.place).span()
        yield Finding(LEVEL, message, span, _GUARD, related=trail(layout))
    for marker in layout.markers if request.route is not Route.GATEWAY else ():
        if verdict := _judge(layout, marker):
            severity, message, advice = verdict
            yield Finding(severity, message, marker.place.span(), advice, related=trail(layout))


def _sets_options(body: Fields) -> bool:
    options = body.get(OPTIONS)
    if not isinstance(options, Fields):
        return False
    return any(options.get(key) for key in options.entries if key != "comparison_response_id")


def _judge(layout: Layout, marker: Marker) -> tuple[Severity, str, str] | None:
    model, api = layout.certain_model, layout.request.api
    if marker.verdict is Verdict.FOREIGN and (model or api is Api.ANTHROPIC):
        message = f"`{marker.key}` is another vendor's marker, so it caches nothing here"
        automatic = layout.caching is Caching.PREFIX
        return Severity.WARNING, message, "remove it" if automatic else f"use `{native_key(api)}`"
    if not model or marker.key != BREAKPOINT:
        return None
    if model.caching is Caching.PREFIX:
        message = f"{model_named(layout)} takes no breakpoints, so the request gets a 400"
        return LEVEL, message, _GUARD
    if model.refuses_markers:
        message = "a provisioned deployment takes no breakpoints, so the request fails"
        return LEVEL, message, "remove it for this deployment"
    return None
