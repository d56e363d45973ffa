"""Says why a request read less from the cache than it shares with an earlier one."""

from typing import NamedTuple

from prefixlint.model.changes import Kind
from prefixlint.model.profile import Caching
from prefixlint.providers.retention import LONGEST, SECONDS
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.cache import Outcome, Passed
from prefixlint.replay.differences import Difference, first_difference, shared_tokens
from prefixlint.replay.prompt import Prompt
from prefixlint.replay.recent import Sent


class Miss(NamedTuple):
    reason: str
    detail: str  # It never quotes the prompt.
    lost_tokens: int  # Sent before, and not read.
    compared_with: Origin | None = None
    difference: Difference | None = None

    @property
    def blames_difference(self) -> bool:
        return self.difference is not None and self.difference.reason == self.reason


def read_nearly_all(prompt: Prompt, outcome: Outcome) -> bool:
    return bool(outcome.read) and prompt.tokens - outcome.read < _slack(prompt)


def _slack(prompt: Prompt) -> int:
    return WORTH_REPORTING + prompt.model.step


def explain(prompt: Prompt, outcome: Outcome, closest: Sent | None) -> Miss | None:
    """None for a hit, and for the first request of its kind."""
    read, passed = outcome.read, outcome.passed
    if read_nearly_all(prompt, outcome):
        return None
    if passed and (not read or passed.tokens - read >= WORTH_REPORTING):
        return _unusable(passed, read)
    if closest is None:
        return None
    earlier = closest.prompt
    shared = shared_tokens(earlier, prompt)
    if read and shared - read < _slack(prompt):
        return None
    if shared < min(WORTH_REPORTING, prompt.tokens / 2):
        return None  # Another conversation or application, which happens to share a phrase.
    if prompt.api.stores_cache:
        if not earlier.api.stores_cache or shared < prompt.tokens - WORTH_REPORTING:
            return None
        detail = "a cache with this content was stored before; keep its name and use it again"
        return Miss("stored_again", detail, shared, closest.origin)
    if not prompt.model.caches:
        return Miss("no_cache", "this model has no cache", 0, closest.origin)
    difference = first_difference(earlier, prompt)
    reason, detail = _cause(prompt, earlier, difference, read, shared)
    return Miss(reason, detail, max(shared - read, 0), closest.origin, difference)


def _unusable(passed: Passed, read: int) -> Miss:
    lost = passed.tokens - read
    if passed.late is None:
        return Miss("ttl_changed", f"a longer ttl cannot build on a {passed.ttl} entry", lost)
    spare = LONGEST[passed.ttl] - SECONDS[passed.ttl]
    late, life = duration(passed.late), duration(SECONDS[passed.ttl])
    if passed.late <= spare:
        detail = f"the {passed.ttl} entry typically lasts {life} idle, and it was {late} longer"
        return Miss("expired", detail, lost)
    return Miss("expired", f"the {passed.ttl} entry expired {late} earlier", lost)


def _cause(
    prompt: Prompt, earlier: Prompt, difference: Difference | None, read: int, shared: int
) -> tuple[str, str]:
    texts = {piece.text for piece in earlier.pieces}
    uncacheable = sum(piece.tokens for piece in prompt.pieces if not piece.block.cacheable)
    cacheable = prompt.tokens - uncacheable
    same = sum(
        piece.tokens for piece in prompt.pieces if piece.block.cacheable and piece.text in texts
    )
    common = difference.common if difference else min(same, cacheable)
    floor = max(prompt.minimum, prompt.model.step)
    if prompt.tokens < floor:
        detail = f"the request is under the {floor:,} tokens that are cached at least"
        return "below_minimum", detail
    if 2 * min(uncacheable, shared - same) >= max(shared - read, WORTH_REPORTING):
        detail = "this model renders `instructions` last and never caches them"
        return "uncached_instructions", detail
    if not prompt.marked or not earlier.marked:
        which = "the earlier request" if prompt.marked else "the request"
        return "no_breakpoint", f"{which} has no breakpoint, so nothing is cached"
    if not prompt.lookups or not earlier.writes:
        which = "the earlier request's" if prompt.lookups else "the"
        return "below_minimum", f"{which} prefix is under the minimum of {floor:,} tokens"
    stored = max((point.tokens for point in earlier.writes if point.tokens <= common), default=0)
    strands_shared_text = shared - common >= WORTH_REPORTING
    cuts_marked_prefix = earlier.marked > common >= read >= stored
    if difference and (strands_shared_text or cuts_marked_prefix):
        return difference.reason, _consequence(prompt, difference, read)
    sought = {point.digest for point in prompt.lookups}
    if any(read < p.tokens <= common and p.digest in sought for p in earlier.writes):
        return "expired", "the entry expired more than a day earlier"
    if read < stored <= prompt.marked:
        return "beyond_lookback", "the earlier write is too far behind this request's breakpoints"
    return "no_breakpoint", "no breakpoint ends the shared text"


def _consequence(prompt: Prompt, difference: Difference, read: int) -> str:
    in_text = difference.offset is not None and not difference.dropped_turns
    unread = difference.common - read
    is_long = difference.common >= prompt.minimum and unread >= WORTH_REPORTING
    if in_text and is_long and prompt.model.caching is not Caching.PREFIX:
        return "no breakpoint ends the shared text ahead of the difference"
    return consequence(difference)


def consequence(difference: Difference) -> str:
    if difference.dropped_turns:
        return "earlier turns were dropped"
    if difference.reason == "region_changed":
        return "each region, resource or host has a cache of its own"
    if difference.kind is Kind.SETTING:
        return "the cache depends on this setting"
    return "nothing after the difference can be read"


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"
