"""A cacheable prefix goes without a cache key to a host that advises one.

## What it finds

A request to Azure OpenAI whose stable prefix reaches the minimum, and which sets no
`prompt_cache_key`.

## Why it costs

Requests are routed by the opening of their prompt and by the key. Without a key, those that share a
prefix are less likely to reach the machine that has it cached.

## Bad

```python
from openai import AzureOpenAI
from prompts import HANDBOOK

def ask(question):
    return AzureOpenAI().responses.create(model="gpt-5.4", instructions=HANDBOOK, input=question)
```

## Good

```python
from openai import AzureOpenAI
from prompts import HANDBOOK

def ask(question):
    return AzureOpenAI().responses.create(
        model="gpt-5.4", instructions=HANDBOOK, input=question, prompt_cache_key="desk"
    )
```

## Limits

It is silent where the key may be among arguments that are out of sight, and where the model is not
known to take one.

## Source

- <https://learn.microsoft.com/en-us/azure/foundry/openai/how-to/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.request import Site
from prefixlint.providers.parameters import GENERATED_KEY, KEY
from prefixlint.providers.reuse import stable_end
from prefixlint_rules.wording import about, longest_text, same_in_fixtures, trail

LEVEL = Severity.NOTE


def check(layout: Layout) -> Iterator[Finding]:
    request, model = layout.request, layout.certain_model
    if not (request.route.advises_key and model and model.takes_key and model.discounts_reads):
        return
    body, shared = request.body, stable_tokens(layout.segments[: stable_end(layout)])
    in_sight = request.site is Site.CALL and not body.rest and not request.unlogged
    if in_sight and shared >= layout.minimum and not (body.get(KEY) or body.get(GENERATED_KEY)):
        yield Finding(
            LEVEL,
            f"this request has no cache key, so its {about(shared)} stable tokens are less often "
            "found where they are cached",
            request.place.span(),
            f"set `{KEY}` to one value for all requests with this prefix",
            related=trail(layout),
            stranded_tokens=shared,
            cause=same_in_fixtures(layout, longest_text(layout)),
        )
