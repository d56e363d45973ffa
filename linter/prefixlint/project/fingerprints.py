"""Gives each finding an id by which CI systems follow it from one commit to the next."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from prefixlint.model.finding import Finding
from prefixlint.project.anchors import anchor_of


def identify(findings: Sequence[Finding], root: Path) -> None:
    """`findings` are in source order, which tells those with one anchor apart."""
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        path = finding.span.source.path
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        identity = finding.rule, shown.as_posix(), anchor_of(finding)
        seen[identity] += 1
        finding.identity = (*identity, str(seen[identity]))


def fingerprint_of(finding: Finding) -> str:
    return digest(*finding.identity)


def digest(*parts: str) -> str:
    import hashlib  # Slow to load, and the usual report has no fingerprints.

    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]
