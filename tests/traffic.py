"""Requests of exact sizes, for the tests of `replay` and `map`."""

import json

from prefixlint.model.tokens import estimate_tokens

FRAMING = 4  # The tokens that a message takes besides its text.
NOON = 1_790_000_000


def words(tokens, word="fare"):
    """A text that is estimated at exactly this size."""
    count = int(tokens * 1000 / estimate_tokens(" ".join([word] * 1000)))
    texts = (" ".join([word] * n) for n in range(max(count - 12, 1), count + 12))
    return next(text for text in texts if estimate_tokens(text) == tokens)


def turn(role, tokens, word="fare", mark=None):
    """A Responses message of this size in all. `mark` is the ttl of a breakpoint at its end."""
    text = words(tokens - FRAMING, word)
    if mark is None:
        return {"role": role, "content": text}
    marker = {"mode": "explicit", "ttl": mark}
    block = {"type": "input_text", "text": text, "prompt_cache_breakpoint": marker}
    return {"role": role, "content": [block]}


def gpt(*turns, model="gpt-5.6-sol", **fields):
    return {"model": model, "input": list(turns), **fields}


def block(tokens, word="fare", mark=None):
    marker = {"cache_control": {"type": "ephemeral", "ttl": mark}} if mark else {}
    return {"type": "text", "text": words(tokens, word), **marker}


def claude(system, *blocks, model="claude-sonnet-4-6", **fields):
    messages = [{"role": "user", "content": list(blocks)}]
    return {"model": model, "system": system, "messages": messages, **fields}


def at(seconds, body, **fields):
    return {"created": NOON + seconds, "body": body, **fields}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def replayed(project, *records, options=()):
    project.write({"log.jsonl": lines(*records)})
    return json.loads(project.run("replay", "log.jsonl", "--format", "json", *options).stdout)


def traffic(report):
    """The tokens read and written by each request."""
    return [(r["cached_tokens"], r["cache_write_tokens"]) for r in report["requests"]]


def reasons(report):
    return [r["miss"] and r["miss"]["reason"] for r in report["requests"]]
