"""The cache key is new on every call.

## What it finds

A `prompt_cache_key` that is made from a sub-day clock, a uuid or a random value on every call, or
from a request's id, the number of the turn, or a digest of the question or of the growing history.
In fixtures: requests with one long prefix whose keys differ in a timestamp or a request id.

A framework may make such a key too. With no session, group id or key of yours, the OpenAI Agents
SDK sends a new one for each run, which is reported when the request has a cacheable prefix.

Likewise a stored cache of Gemini's that is made for each call and used once. One that is kept,
returned, made under a test or used twice is not reported.

## Why it costs

The key routes a request to the machine that holds its prefix. With a new key each time, no request
finds what the one before wrote.

## Bad

```python
import uuid

def ask(question):
    key = str(uuid.uuid4())
    return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
```

## Good

```python
def ask(session_id, question):
    key = f"desk:{session_id}"
    return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
```

## Limits

A key per session, user or tenant is right. So is a uuid that only stands in for a missing id, a
clock that is cut to the hour, and a random pick among at most 64 shards.

## Source

<https://developers.openai.com/api/docs/guides/prompt-caching>
"""

import re
from collections.abc import Iterator

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout, stable_tokens
from prefixlint.model.values import GENERATED, Cause, Hole, Lifetime, Unknown, holes, string
from prefixlint.providers.parameters import GENERATED_KEY, KEY, SINGLE_USE
from prefixlint.providers.reuse import shared_end
from prefixlint_rules.wording import about, same_in_fixtures, sent, subject, trail

LEVEL = Severity.WARNING
_COST = "so no request finds what the one before it cached"
_ADVICE = "use one key for each prompt, or for each session, user or tenant"
_PER_CALL_KEY = (
    r"(?i)\d{4}-\d\d-\d\d[T ]\d\d:\d\d|(?<![\da-z])1[7-9]\d{8}(?:\d{3})?(?![\da-z])"
    r"|(?<![a-z])(?:req|request|trace|call)[-_:]\w*\d"
)
_PER_CALL_NAME = r"(?i)(?:request|trace|correlation|message)_?id$"


def check(layout: Layout) -> Iterator[Finding]:
    yield from _generated(layout)
    yield from _single_use(layout)
    for hole in holes(layout.request.body.get(KEY)):
        if hole.value.lifetime is Lifetime.CALL and _is_new_each_time(layout, hole):
            yield Finding(
                LEVEL,
                f"{subject(hole)} makes the cache key differ on every call, {_COST}",
                hole.place.span(),
                _ADVICE,
                related=trail(layout, hole),
                stranded_tokens=stable_tokens(layout.segments),
            )


def _generated(layout: Layout) -> Iterator[Finding]:
    key = layout.request.body.get(GENERATED_KEY)
    shared = stable_tokens(layout.segments[: shared_end(layout)])
    if isinstance(key, Unknown) and key.lifetime is Lifetime.CALL and shared >= layout.minimum:
        yield Finding(
            LEVEL,
            f"the framework sends a new random cache key for each run, so no run reads the "
            f"{about(shared)} stable tokens that the one before it cached",
            key.place.span(),
            f'give it a key, as in `ModelSettings(extra_args={{"{KEY}": "desk"}})`, or pass a '
            "session or a `group_id`",
            related=trail(layout),
            stranded_tokens=shared,
        )


def _single_use(layout: Layout) -> Iterator[Finding]:
    made = layout.request.body.get(SINGLE_USE)
    if isinstance(made, Unknown) and made.lifetime is Lifetime.CALL:
        yield Finding(
            LEVEL,
            "this stored cache is made anew for every call, so each call pays for all of its "
            "tokens, for their storage and for reading them",
            made.place.span(),
            "make it once and keep its name, or send the text with the request and let it be "
            "cached by its prefix",
            related=trail(layout),
        )


def _is_new_each_time(layout: Layout, hole: Hole) -> bool:
    """Other per-call values, such as a field of the request, may well name a tenant."""
    value = hole.value
    turn_number = value.cause is Cause.COUNTER and value.traits.position
    all_turns = (value.traits.thread or value.cause is Cause.HISTORY) and not value.traits.partial
    if (
        (all_turns and value.traits.digest)
        or value.cause in GENERATED
        or turn_number
        or re.search(_PER_CALL_NAME, hole.name)
    ):
        return True
    asked = [s.hole.value for s in layout.segments if s.hole and s.block.role == "user"]
    if not asked or layout.has_history or not value.traits.digest or value.traits.cut:
        return False
    question = asked[-1]
    return question.inputs == {question.name} and question.name in value.inputs


def check_group(group: Group) -> Iterator[Finding]:
    for pair in group.pairs:
        later = pair.later
        if not later.request.recorded or pair.continues or pair.shared_before < later.minimum:
            continue
        keys = {string(side.request.body.get(KEY)) or "" for side in (pair.earlier, later)}
        if len(keys) > 1 and all(re.search(_PER_CALL_KEY, key) for key in keys):
            yield Finding(
                LEVEL,
                f"the cache key holds a timestamp or a request id, {_COST}",
                later.request.body.keys[KEY].span(),
                _ADVICE,
                related=(sent(pair.earlier, "the same prefix under another key"),),
                stranded_tokens=pair.shared_before,
                cause=same_in_fixtures(later, pair.anchor),
                layout=later,
                peer=pair.earlier,
            )
