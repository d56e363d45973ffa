"""Finds the code that names a template, or names one that includes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prefixlint.model.source import UnreadableError
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.evaluation.world import World


def code_naming(world: World, template: Path) -> Iterator[tuple[Function, str]]:
    """Each function, with the name that it uses."""
    stems = [template.name.partition(".")[0]]
    siblings = [path for path in world.files.listing if path.suffix == template.suffix]
    for stem in stems:
        for path in siblings if template.suffix != ".toml" else ():
            with suppress(UnreadableError):  # It is reported if it is ever read as a template.
                included = re.search(
                    rf"(?:include|extends|import|from) +\S*{re.escape(stem)}".encode(),
                    world.files.data(path),
                )
                if included and (outer := path.name.partition(".")[0]) not in stems:
                    stems.append(outer)
        longest = max(re.findall(r"\w+", stem), key=len, default="")
        for path in world.index.mentions.of(longest):
            if stem.encode() in world.files.data(path) and isinstance(
                module := world.index.module(path), Module
            ):
                yield from (
                    (function, stem)
                    for function in (*module.functions, module.top)
                    if stem in function.text
                )
