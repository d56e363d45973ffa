"""Names each finding in a way that survives edits around it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from prefixlint.model.finding import Finding


def assign_fingerprints(findings: Sequence[Finding], root: Path) -> None:
    """`findings` are in source order."""
    seen: Counter[str] = Counter()
    for finding in findings:
        path = finding.span.source.path
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        words = "" if finding.private else "".join(filter(str.isalnum, finding.span.text[:400]))
        identity = f"{finding.rule}\0{shown.as_posix()}\0{words}"
        seen[identity] += 1
        digest = hashlib.sha256(f"{identity}\0{seen[identity]}".encode(errors="replace"))
        finding.fingerprint = digest.hexdigest()[:32]
