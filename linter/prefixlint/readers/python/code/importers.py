"""Finds the files that may load a module: by an import, or by its name in a string or a setting."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from prefixlint.model.patterns import regex

# With any of these, a module may be found by its folder, or by a name that is put together.
LOADS_UNNAMED = regex(
    r"""(?m)(?:import_module|__import__)\(\s*(?!["'][\w.]+["']\s*[,)])"""
    r"|pkgutil|runpy|load_extension|spec_from_file_location"
    r"|^\s*(?:import|from) (?:django|streamlit|scrapy|airflow|reflex|dash)\b"
)


def importers_of(module: Path, texts: Mapping[Path, str]) -> Iterator[Path]:
    """It goes by the module's last name, so one of that name elsewhere counts too."""
    home = module.parent if module.stem == "__init__" else module
    name = re.escape(home.stem)
    imported = rf"^\s*(?:from [\w.]*|import [^\n]*|from \S+ import (?:\([^)]*|[^\n]*))\b{name}\b"
    quoted = rf"""["'][\w./-]*(?:\.{name}\b|\b{name}(?:\.py|:))|import_module\(.{name}\b"""
    in_code = re.compile(f"(?m){imported}|{quoted}")
    for path, text in texts.items():
        is_apart = not path.is_relative_to(home) and home.stem in text
        if is_apart and (path.suffix != ".py" or in_code.search(text)):
            yield path
