"""A cache parameter has a value or a shape that the API refuses.

## What it finds

| Parameter | Takes |
|---|---|
| `prompt_cache_key` | a string of at most 64 characters |
| `prompt_cache_retention` | `in_memory`, `24h` |
| `prompt_cache_options` on Responses | `mode` (`implicit`, `explicit`), `ttl` (`30m`, `12h`), `prewarm`, `comparison_response_id` |
| `prompt_cache_options` on Chat and `responses.compact` | `mode`, `ttl` (`30m`) |
| `prompt_cache_breakpoint` | `mode` (required, `explicit`), `ttl` (`30m`, `12h`) |
| `cache_control` | `type` (required, `ephemeral`), `ttl` (`5m`, `1h`) |
| `cachePoint` | `type` (required, `default`), `ttl` (`5m`, `1h`) |

LiteLLM converts `prompt_cache_breakpoint` for Claude, and raises if it has a `ttl`.

## Why it costs

The request gets a 400.

## Bad

```json
{"model": "gpt-5.4", "input": "Hello", "prompt_cache_retention": "in-memory"}
```

## Good

```json
{"model": "gpt-5.4", "input": "Hello", "prompt_cache_retention": "in_memory"}
```

## Limits

Only the known part of a value is judged. Another vendor's model behind a compatible API has its
own values, and is left alone.

## Source

- <https://developers.openai.com/api/docs/guides/prompt-caching>
- <https://platform.claude.com/docs/en/build-with-claude/prompt-caching>
"""

from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.layout import Layout, Verdict
from prefixlint.model.request import Site
from prefixlint.providers.parameters import violations
from prefixlint_rules.wording import trail

LEVEL = Severity.ERROR
_SHORTEN = "shorten it, for example to a digest"
_CORRECT = "correct it; `prefixlint rule invalid-cache-option` lists what each API takes"


def check(layout: Layout) -> Iterator[Finding]:
    request, body = layout.request, layout.request.body
    model = layout.certain_model
    has_own_values = request.route.translates and not (model and model.vendor.marking)
    if request.site is not Site.CALL or has_own_values:
        return
    given = [
        (schema, name, value, body.keys.get(name, value.place))
        for name, schema in request.api.parameters.items()
        if (value := body.get(name))
    ]
    given += [
        (m.kind.schema, m.key, m.value, m.place)
        for m in layout.markers
        if m.verdict is not Verdict.FOREIGN
    ]
    for schema, name, value, place in given:
        for violation in violations(schema, name, value, place):
            yield Finding(
                LEVEL,
                f"`{violation.name}` {violation.problem}, so the request gets a 400",
                violation.place.span(),
                _SHORTEN if "limit" in violation.problem else _CORRECT,
                related=trail(layout),
            )
