"""A file that looks relevant could not be read.

## What it finds

A Python file, notebook, JSON request or template that is needed and has a syntax error, a wrong
encoding, or a size or nesting past the limits. The finding names the cause and the position. The
other files, and the other lines of a JSON Lines file, are still checked.

## Why it costs

A clean result would otherwise cover code that was never checked.

## Bad

```json
{"model": "gpt-5.4", "input": "Hello",}
```

## Good

```json
{"model": "gpt-5.4", "input": "Hello"}
```

## Limits

A broken file with no sign of a prompt or a request is passed over. A Python file that fails at a
Jinja tag, as a project generator's do, gets a note. `--select` leaves this rule on; `--ignore`
turns it off.

## Source

The run itself.
"""

from prefixlint.model.finding import Severity

LEVEL = Severity.ERROR
