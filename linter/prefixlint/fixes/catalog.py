"""Which fix a finding has. Rules know nothing of fixes."""

from collections.abc import Callable, Mapping

from prefixlint.fixes.fix import Fix
from prefixlint.fixes.rewrites import (
    align_tools,
    drop_retention,
    hash_key,
    migrate_options,
    move_instructions,
    move_marker,
    sort_set,
    spell_retention,
    split_message,
)
from prefixlint.fixes.scope import Scope
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout

Offer = Callable[[Finding, Layout, Scope], Fix | None]

OFFERS: Mapping[str, Offer] = {
    "deprecated-retention": drop_retention.offer,
    "invalid-cache-option": spell_retention.offer,
    "unordered-content": sort_set.offer,
    "tools-unstable-order": sort_set.offer,
    "tool-definition-varies": sort_set.offer,
    "breakpoint-unsupported-block": move_marker.offer,
}
UNSAFE_OFFERS: Mapping[str, Offer] = {
    "uncached-instructions": move_instructions.offer,
    "breakpoint-on-instructions": move_instructions.offer,
    "missing-breakpoint": split_message.offer,
    "tools-reordered": align_tools.offer,
    "pii-in-cache-key": hash_key.offer,
}
# For a request that `--migrate-to` moves, these take the place of the others.
MIGRATION_OFFERS: Mapping[str, Offer] = {
    "deprecated-retention": migrate_options.retention,
    "unsupported-retention": migrate_options.retention,
    "unsupported-cache-option": migrate_options.refused,
}


def fix_for(finding: Finding, scope: Scope, unsafe: bool) -> Fix | None:
    offer = OFFERS.get(finding.rule) or (UNSAFE_OFFERS.get(finding.rule) if unsafe else None)
    if migration := finding.layout and finding.layout.request.migration:
        offer = None if migration.renamed else MIGRATION_OFFERS.get(finding.rule, offer)
    fix = offer(finding, finding.layout, scope) if offer and finding.layout else None
    if fix is None or not (fix.safe or unsafe):
        return None
    return fix._replace(edits=tuple(sorted(fix.edits, key=lambda edit: edit.span.key)))
