"""`prompt_cache_retention` is sent to GPT-5.6 or later.

## What it finds

The parameter on a model that has replaced it with `prompt_cache_options.ttl`. With `in_memory` it
is an error.

## Why it costs

`24h` is accepted and adds nothing: entries live for the ttl, 30 minutes by default. `in_memory`
gets a 400.

## Bad

```python
def ask(question):
    return client.responses.create(
        model="gpt-5.6-sol", input=question, prompt_cache_retention="24h"
    )
```

## Good

```python
def ask(question):
    return client.responses.create(
        model="gpt-5.6-sol", input=question, prompt_cache_options={"ttl": "12h"}
    )
```

## Limits

It is silent when the model is unknown, or when a test of the model that cannot be decided guards
the parameter. Azure deployments are resolved through `deployments`.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching
from prefixlint.model.values import string
from prefixlint.providers.parameters import OPTIONS, RETENTION
from prefixlint.providers.retention import longer_ttl
from prefixlint_rules.wording import model_named, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    model, body = layout.certain_model, layout.request.body
    retention = body.get(RETENTION)
    if not model or model.caching is not Caching.BREAKPOINTS or not retention:
        return
    if string(retention) in model.refused_retentions:
        severity, outcome = Severity.ERROR, f"`{string(retention)}` gets a 400"
    else:
        severity, outcome = LEVEL, "it does not extend the cache's life"
    longer = longer_ttl(layout.request.api)
    instead = f'; for a longer life, set `{OPTIONS}` to {{"ttl": "{longer}"}}' if longer else ""
    yield Finding(
        severity,
        f"`{RETENTION}` is deprecated on {model_named(layout)}, and {outcome}",
        body.keys.get(RETENTION, retention.place).span(),
        f"remove it{instead}",
        related=trail(layout),
    )
