"""A suppression silences no finding.

## What it finds

A `# prefixlint: ignore[...]` comment or an `allow` entry that matched nothing, including one that
names no rule of ours.

## Why it costs

It would hide a future finding at the same place.

## Bad

```python
def ask(question):
    # prefixlint: ignore[deprecated-retention]
    return client.responses.create(model="gpt-5.6-sol", input=question)
```

## Good

```python
def ask(question):
    return client.responses.create(model="gpt-5.6-sol", input=question)
```

## Limits

It is reported on whole-project runs only, and not for rules that are turned off.

## Source

The run itself.
"""

from prefixlint.model.finding import Severity

LEVEL = Severity.NOTE
