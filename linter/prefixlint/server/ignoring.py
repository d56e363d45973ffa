"""Writes the suppression of a finding: a comment in Python, or else an `allow` entry."""

import io
import json
import re
import tokenize
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.model.source import Source, Span
from prefixlint.project.config import CONFIG_FILES, Config
from prefixlint.project.suppressions import LAYOUT_TOKENS
from prefixlint.readers.screening import is_python
from prefixlint.readers.syntax.decoding import decode, source_from_text
from prefixlint.server.documents import Documents


class Insertion(NamedTuple):
    title: str
    span: Span
    text: str


def ignoring(
    finding: Finding, path: Path, config: Config, documents: Documents
) -> Insertion | None:
    """`path` is the file in which the user asked."""
    if finding.rule == UNREADABLE_FILE:
        return None
    spans = [finding.span, *(related.span for related in finding.related)]
    in_python = [span for span in spans if is_python(span.source.path)]
    if in_python:
        nearest = min(in_python, key=lambda span: span.source.path != path)
        return _comment(finding.rule, nearest, nearest.source.path == path)
    return _allowance(finding, config, documents)


def _comment(rule: str, span: Span, here: bool) -> Insertion:
    # It goes above the statement, because the span's own line may be inside a string.
    source = span.source
    number = _statement_line(source, span.first.line)
    line, start = source.line(number), source.offset(number)
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    title = f"Ignore {rule} {'here' if here else f'in {source.path.name}'}"
    return Insertion(title, Span(source, start, start), f"{indent}# prefixlint: ignore[{rule}]\n")


def _statement_line(source: Source, line: int) -> int:
    first = None
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
            if token.type == tokenize.NEWLINE:
                if token.start[0] >= line:
                    break
                first = None
            elif token.type not in LAYOUT_TOKENS:
                first = first or token.start[0]
    return first or line


def _allowance(finding: Finding, config: Config, documents: Documents) -> Insertion | None:
    path = finding.span.source.path
    source = _configuration(config, documents)
    pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", path.relative_to(config.folder).as_posix())
    try:
        tools = tomllib.loads(source.text).get("tool", {})
        nested = source.path.name == "pyproject.toml" or "prefixlint" in tools
        gap = "" if not source.text else "\n" if source.text.endswith("\n") else "\n\n"
        entry = (
            f"{gap}[[{'tool.prefixlint.' if nested else ''}allow]]\n"
            f"path = {json.dumps(f'/{pattern}', ensure_ascii=False)}\n"
            f'rules = ["{finding.rule}"]\n'
        )
        tomllib.loads(source.text + entry)  # An inline `allow = [...]` cannot be added to.
    except tomllib.TOMLDecodeError:
        return None
    end = len(source.text)
    title = f"Allow {finding.rule} in {path.name} (edits {source.path.name})"
    return Insertion(title, Span(source, end, end), entry)


def _configuration(config: Config, documents: Documents) -> Source:
    """The file that holds the settings or would, as the editor has it. It may not exist yet."""
    candidates = [config.folder / name for name in CONFIG_FILES]
    file = (
        config.source.path
        if config.source
        else next(filter(Path.exists, candidates), candidates[0])
    )
    if file in documents.open:
        return source_from_text(file, documents.open[file].text)
    return decode(file, file.read_bytes()) if file.exists() else Source(file, "")
