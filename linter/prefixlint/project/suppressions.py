"""`# prefixlint: ignore[...]` comments, and the `allow` entries of the configuration."""

import io
import re
import tokenize
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span
from prefixlint.project.config import Config
from prefixlint.project.discovery import matcher
from prefixlint.readers.screening import Kind, kind_of

_DIRECTIVE = regex(
    # A misspelt directive must not pass for a bare `ignore`, which silences every rule.
    r"#\s*prefixlint:\s*ignore(-file)?(?:\s*\[([^\]]*)\]|(?=\s*(?:#|$)))",
    re.IGNORECASE | re.MULTILINE,
)
_LAYOUT_TOKENS = (tokenize.NL, tokenize.INDENT, tokenize.DEDENT)


class Suppression(NamedTuple):
    rule: str | None  # None stands for every rule.
    span: Span
    lines: range | None = None  # None stands for the whole file.


class Suppressions:
    """Decides which findings are suppressed, and remembers which suppressions did that."""

    def __init__(self, config: Config) -> None:
        self._comments: dict[Path, list[Suppression]] = {}
        self._allowed = list(_allowances(config))
        self._used: set[Suppression] = set()

    def covers(self, finding: Finding) -> bool:
        spans = [finding.span, *(related.span for related in finding.related)]
        hits = {
            comment
            for span in spans
            for comment in self._comments_in(span.source)
            if comment.rule in (None, finding.rule)
            and (comment.lines is None or span.first.line in comment.lines)
        }
        hits.update(
            allowance
            for allowance, matches in self._allowed
            if allowance.rule == finding.rule and matches(finding.span.source.path)
        )
        self._used |= hits
        return bool(hits)

    def unused(self, sources: list[Source], with_config: bool) -> list[Suppression]:
        written = [comment for source in sources for comment in self._comments_in(source)]
        written += [allowance for allowance, _ in self._allowed if with_config]
        return [suppression for suppression in written if suppression not in self._used]

    def _comments_in(self, source: Source) -> list[Suppression]:
        if source.path not in self._comments:
            found = kind_of(source.path) is Kind.PYTHON and _DIRECTIVE.search(source.text)
            self._comments[source.path] = list(_comments(source)) if found else []
        return self._comments[source.path]


def _allowances(config: Config) -> Iterator[tuple[Suppression, Callable[[Path], bool]]]:
    searched = 0
    for allowance in config.allow:
        assert config.source is not None
        entry = re.compile(rf"""path["']?\s*=\s*["']+({re.escape(allowance.path)})["']""")
        found = entry.search(config.source.text, searched)
        searched = found.end() if found else searched
        span = Span(config.source, *(found.span(1) if found else (0, 0)))
        matches = matcher([allowance.path], config.folder)
        yield from ((Suppression(rule, span), matches) for rule in allowance.rules)


def _comments(source: Source) -> Iterator[Suppression]:
    """A comment covers the statement that it stands in or, on a line of its own, the next one."""
    for lines, comments in _statements(source):
        for comment in comments:
            if found := _DIRECTIVE.search(comment.string):
                line, column = comment.start
                start = source.offset(line, column + 1)
                span = Span(source, start + found.start(), start + found.end())
                covered = None if found[1] else lines or range(line, line + 1)
                yield from (Suppression(rule, span, covered) for rule in _named_rules(found[2]))


def _statements(source: Source) -> Iterator[tuple[range, list[tokenize.TokenInfo]]]:
    """Each logical line with the comments in and above it. Those after the last have no lines."""
    comments, first_line = [], None
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
            line = token.start[0]
            if token.type == tokenize.COMMENT:
                comments.append(token)
            elif token.type == tokenize.NEWLINE:
                yield range(first_line or line, line + 1), comments
                comments, first_line = [], None
            elif token.type not in _LAYOUT_TOKENS:
                first_line = first_line or line
    yield range(0), comments


def statement_start(source: Source, line: int) -> int:
    """The line above which a comment suppresses the findings on this one."""
    return next((lines.start for lines, _ in _statements(source) if line < lines.stop), line)


def _named_rules(listed: str | None) -> list[str | None]:
    return [None] if listed is None else [name.strip().lower() for name in listed.split(",")]
