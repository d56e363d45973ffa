"""What can still be said of a request whose log leaves something out."""

from prefixlint.model.profile import Caching, Profile
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.entries import Loss
from prefixlint.replay.cache import Outcome
from prefixlint.replay.differences import first_difference, shared_tokens
from prefixlint.replay.misses import Miss, consequence, explain
from prefixlint.replay.prompt import Prompt
from prefixlint.replay.recent import Sent

Losses = tuple[Loss, ...]


def that_matter(losses: Losses, model: Profile) -> Losses:
    matters = {
        Loss.MARKERS: model.caching is not Caching.PREFIX,
        Loss.INSTRUCTIONS: model.instructions_last,
    }
    return tuple(loss for loss in losses if matters.get(loss, True))


def is_predictable(losses: Losses, model: Profile) -> bool:
    needs_markers = model.caching is Caching.MARKERS and Loss.MARKERS in losses
    return not needs_markers and Loss.INSTRUCTIONS not in losses


def explain_despite(
    losses: Losses, prompt: Prompt, outcome: Outcome, closest: Sent | None, recorded: Usage | None
) -> Miss | None:
    """The recorded usage has the last word, since it has seen the whole request."""
    read = outcome.read
    if recorded:
        read = prompt.tokens * recorded.cached_tokens // max(recorded.input_tokens, 1)
    if Loss.INSTRUCTIONS in losses:
        return None
    if Loss.MARKERS in losses:
        return _stranded(prompt, read, closest) if closest else None
    miss = explain(prompt, outcome, closest)
    if miss is None or 2 * (read - outcome.read) > miss.lost_tokens:
        return None
    if recorded or miss.blames_difference:
        return miss
    return miss._replace(detail=f"{miss.detail}, unless what the log leaves out prevented that")


def _stranded(prompt: Prompt, read: int, closest: Sent) -> Miss | None:
    """No marker can save the shared text that comes after a difference."""
    if (difference := first_difference(closest.prompt, prompt)) is None:
        return None
    lost = shared_tokens(closest.prompt, prompt) - max(difference.common, read)
    if lost < WORTH_REPORTING:
        return None
    return Miss(difference.reason, consequence(difference), lost, closest.origin, difference)
