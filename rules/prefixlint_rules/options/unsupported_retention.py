"""The model is not listed for this `prompt_cache_retention`.

## What it finds

`24h` on a model before GPT-5.6 that is not listed for it, such as `gpt-5-mini`. `in_memory` on
GPT-5.5, which takes only `24h`, is an error.

## Why it costs

The request may be refused, or the entry lives minutes where a day was planned.

## Bad

```python
def ask(question):
    return client.responses.create(model="gpt-5-mini", input=question, prompt_cache_retention="24h")
```

## Good

```python
def ask(question):
    return client.responses.create(model="gpt-5.4", input=question, prompt_cache_retention="24h")
```

## Limits

OpenAI does not say what an unlisted model does with `24h`, which is why this is only a warning.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching
from prefixlint.model.values import string
from prefixlint.providers.parameters import RETENTION
from prefixlint_rules.wording import model_named, trail

LEVEL = Severity.WARNING


def check(layout: Layout) -> Iterator[Finding]:
    model, body = layout.certain_model, layout.request.body
    retention = string(body.get(RETENTION))
    if not model or model.caching is not Caching.PREFIX or not model.takes_retention:
        return
    if retention in model.refused_retentions:
        severity = Severity.ERROR
        message = f"{model_named(layout)} refuses `{retention}`, so the request gets a 400"
    elif retention == "24h" and retention not in model.retentions:
        severity = LEVEL
        message = f"{model_named(layout)} is not listed for `24h`, so it may refuse or ignore it"
    else:
        return
    span = body.keys.get(RETENTION, body.place).span()
    yield Finding(severity, message, span, "remove it for this model", related=trail(layout))
