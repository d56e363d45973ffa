"""The files of one run as its fixes leave them, held in memory until all are made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prefixlint.fixes.fix import Edit
from prefixlint.fixes.splicing import RefusedError, splice
from prefixlint.fixes.writing import CHANGED
from prefixlint.model.source import Source, UnreadableError
from prefixlint.project.workspace import Workspace
from prefixlint.readers.syntax.decoding import decode


@dataclass(slots=True, eq=False)
class Draft:
    path: Path  # With links followed.
    names: list[Path]  # The checked paths that lead to it.
    original: bytes
    data: bytes
    fixed: int = 0
    current: Source | None = None  # One that is known to have this data's text.


class Drafts:
    def __init__(self, workspace: Workspace, checked: Iterable[Path]) -> None:
        self._workspace = workspace
        self._checked = list(checked)
        self._by_name: dict[Path, Draft] = {}

    def __iter__(self) -> Iterator[Draft]:
        """Those that differ from their files."""
        changed = {draft for draft in self._by_name.values() if draft.data != draft.original}
        return iter(sorted(changed, key=lambda draft: draft.path))

    def of(self, source: Source) -> Draft:
        """The draft that the source's offsets fit."""
        try:
            draft = self._by_name.get(source.path) or self._open(source.path)
            is_current = (
                draft.current is source or decode(source.path, draft.data).text == source.text
            )
        except (OSError, UnreadableError) as error:
            raise RefusedError(CHANGED) from error
        if not is_current:
            raise RefusedError(CHANGED)
        draft.current = source
        return draft

    @cached_property
    def _names(self) -> defaultdict[Path, list[Path]]:
        """The checked paths, by the file that they lead to."""
        names = defaultdict(list)
        for checked in self._checked:
            names[checked.resolve()].append(checked)
        return names

    def _open(self, name: Path) -> Draft:
        path = name.resolve()
        if name not in self._names[path]:
            raise RefusedError("it is not among the paths that were named")
        data = path.read_bytes()
        draft = Draft(path, self._names[path], data, data)
        self._by_name.update(dict.fromkeys(draft.names, draft))
        return draft

    def edited(self, edits: Iterable[Edit]) -> dict[Draft, bytes]:
        by_draft: defaultdict[Draft, list[Edit]] = defaultdict(list)
        for edit in edits:
            by_draft[self.of(edit.span.source)].append(edit)
        return {
            draft: splice(own[0].span.source.path, draft.data, own)
            for draft, own in by_draft.items()
        }

    def hold(self, contents: dict[Draft, bytes]) -> dict[Draft, bytes]:
        """Makes the next check read these contents, and gives the earlier ones."""
        earlier = {draft: draft.data for draft in contents}
        for draft, data in contents.items():
            draft.data, draft.current = data, None
            for name in draft.names:
                self._workspace.update(name, data)
        return earlier

    def release(self) -> None:
        """Makes the next check read the files again."""
        for name in self._by_name:
            self._workspace.update(name)
