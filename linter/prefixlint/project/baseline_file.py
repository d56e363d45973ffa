"""The baseline's stored form. Every later release must still read version 1."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from prefixlint.project.config import LEVELS, ConfigError

VERSION = 1


class Entry(NamedTuple):
    path: str  # From the baseline's folder, with `/`.
    rule: str
    anchor: str
    level: str
    size: int  # Only decides which finding is the new one, among those with one anchor.
    origin: str = ""  # Where its value is born. An entry that does not say accepts any one.

    @property
    def key(self) -> tuple[str, str, str]:
        """What a finding must have in common with the entry, besides its origin."""
        return self.path, self.rule, self.anchor


def read_entries(file: Path) -> list[Entry]:
    try:
        stored = json.loads(file.read_bytes())
    except FileNotFoundError as error:
        raise ConfigError(f"{file}: no such baseline; --update-baseline writes it") from error
    except OSError as error:
        raise ConfigError(f"{file}: cannot read the baseline: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise _corrupt(file, f"invalid JSON at line {error.lineno}") from error
    except (ValueError, RecursionError) as error:
        raise _corrupt(file, "it is not JSON text") from error
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise ConfigError(f"{file}: the baseline has version {version}; upgrade prefixlint")
        case {"version": 1, "baseline": list(entries)}:
            return [_entry(file, number, entry) for number, entry in enumerate(entries, 1)]
    raise _corrupt(file, "it needs `version` and a list under `baseline`")


def write_entries(file: Path, entries: Iterable[Entry]) -> None:
    """One entry to a line, sorted. The file is replaced at once or not at all."""
    lines = ",".join(f"\n    {json.dumps(_stored(entry))}" for entry in sorted(entries))
    text = f'{{\n  "version": {VERSION},\n  "baseline": [{lines}\n  ]\n}}\n'
    target = file.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ConfigError(f"{file}: cannot write the baseline: {error.strerror}") from error


def _stored(entry: Entry) -> dict[str, object]:
    return {name: value for name, value in entry._asdict().items() if name != "origin" or value}


def _entry(file: Path, number: int, stored: object) -> Entry:
    match stored:
        case {
            "path": str(path),
            "rule": str(rule),
            "anchor": str(anchor),
            "level": str(level),
            "size": int(size),
            **others,
        } if level in LEVELS and isinstance(origin := others.get("origin", ""), str):
            return Entry(path, rule, anchor, level, size, origin)
    raise _corrupt(file, f"entry {number} needs a valid {', '.join(Entry._fields)}")


def _corrupt(file: Path, cause: str) -> ConfigError:
    return ConfigError(
        f"{file}: not a baseline: {cause}; restore it, or delete it and write it anew"
    )
