"""The options of `prefixlint check`, and the combinations that make no sense."""

from pathlib import Path
from typing import NamedTuple

from prefixlint.project.config import ConfigError
from prefixlint.project.discovery import STDIN
from prefixlint.readers.screening import kind_of

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")
TEXT_FORMATS = ("text", "concise")


class Options(NamedTuple):
    paths: tuple[Path, ...]
    format_name: str
    select: list[str]
    ignore: list[str]
    fail_on: str | None
    model: str | None
    migrate_to: str | None
    fix: bool
    unsafe_fixes: bool
    diff: bool
    baseline: Path | None
    update_baseline: bool
    no_baseline: bool
    stdin_filename: Path | None
    force_exclude: bool
    exit_zero: bool
    jobs: int | None
    no_cache: bool
    verbose: bool
    excerpts: bool

    def validate(self) -> None:
        stdin, fixing = self.stdin_filename, self.fix or self.diff
        conflicts = {
            "`-` needs --stdin-filename, which says what kind of file it is and where it belongs": (
                STDIN in self.paths and not stdin
            ),
            "standard input cannot be checked together with other paths": (
                stdin and any(path != STDIN for path in self.paths)
            ),
            "--stdin-filename must name a Python, JSON or template file": (
                stdin and (kind_of(stdin) is None or stdin.is_dir())
            ),
            "--fix, --diff and --update-baseline work on files, not on standard input": (
                stdin and (fixing or self.update_baseline)
            ),
            "--unsafe-fixes needs --fix or --diff": self.unsafe_fixes and not fixing,
            f"--diff prints a patch, so it cannot go with --format {self.format_name}": (
                self.diff and self.format_name not in TEXT_FORMATS
            ),
            "--update-baseline cannot go with --fix or --diff; fix first, then update": (
                self.update_baseline and fixing
            ),
            "--update-baseline accepts today's findings, so it cannot go with --migrate-to": (
                self.update_baseline and self.migrate_to
            ),
            "--no-baseline cannot go with --baseline or --update-baseline": (
                self.no_baseline and (self.baseline or self.update_baseline)
            ),
        }
        for message, applies in conflicts.items():
            if applies:
                raise ConfigError(message)
