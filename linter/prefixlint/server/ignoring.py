"""Writes the suppression of a finding: a comment in Python, or else an `allow` entry."""

import json
import re
import tomllib
from pathlib import Path

from prefixlint.fixes.fix import Edit, Fix
from prefixlint.model.finding import Finding
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.model.source import Source, Span
from prefixlint.project.config import CONFIG_FILES, Config
from prefixlint.project.suppressions import statement_start
from prefixlint.readers.screening import is_python
from prefixlint.readers.syntax.decoding import decode, source_from_text
from prefixlint.server.documents import Documents


def ignoring(finding: Finding, path: Path, config: Config, documents: Documents) -> Fix | None:
    """`path` is the file in which the user asked."""
    if finding.rule == UNREADABLE_FILE:
        return None
    spans = [finding.span, *(related.span for related in finding.related)]
    in_python = [span for span in spans if is_python(span.source.path)]
    if in_python:
        nearest = min(in_python, key=lambda span: span.source.path != path)
        return _comment(finding.rule, nearest, nearest.source.path == path)
    return _allowance(finding, config, documents)


def _comment(rule: str, span: Span, here: bool) -> Fix:
    # It goes above the statement, because the span's own line may be inside a string.
    source = span.source
    number = statement_start(source, span.first.line)
    line, start = source.line(number), source.offset(number)
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    title = f"Ignore {rule} {'here' if here else f'in {source.path.name}'}"
    return _insertion(title, source, start, f"{indent}# prefixlint: ignore[{rule}]\n")


def _allowance(finding: Finding, config: Config, documents: Documents) -> Fix | None:
    path = finding.span.source.path
    source = _configuration(config, documents)
    pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", path.relative_to(config.folder).as_posix())
    try:
        tools = tomllib.loads(source.text).get("tool", {})
        nested = source.path.name == "pyproject.toml" or "prefixlint" in tools
        entry = (
            f"{_blank_line_after(source.text)}[[{'tool.prefixlint.' if nested else ''}allow]]\n"
            f"path = {json.dumps(f'/{pattern}', ensure_ascii=False)}\n"
            f'rules = ["{finding.rule}"]\n'
        )
        tomllib.loads(source.text + entry)  # An inline `allow = [...]` cannot be added to.
    except tomllib.TOMLDecodeError:
        return None
    title = f"Allow {finding.rule} in {path.name} (edits {source.path.name})"
    return _insertion(title, source, len(source.text), entry)


def _configuration(config: Config, documents: Documents) -> Source:
    """The file that holds the settings or would, as the editor has it. It may not exist yet."""
    candidates = [config.folder / name for name in CONFIG_FILES]
    unconfigured = next(filter(Path.exists, candidates), candidates[0])
    file = config.source.path if config.source else unconfigured
    if file in documents.open:
        return source_from_text(file, documents.open[file].text)
    return decode(file, file.read_bytes()) if file.exists() else Source(file, "")


def _blank_line_after(text: str) -> str:
    if not text:
        return ""
    return "\n" if text.endswith("\n") else "\n\n"


def _insertion(title: str, source: Source, offset: int, text: str) -> Fix:
    return Fix(title, safe=False, edits=(Edit(Span(source, offset, offset), text),))
