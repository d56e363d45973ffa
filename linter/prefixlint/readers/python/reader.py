from collections.abc import Collection
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import UnreadableError
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints


class PythonReader:
    def __init__(self, files: Files, hints: Hints) -> None:
        self.source = files.source

    def forget(self, path: Path) -> None:
        pass

    def read(
        self, named: Collection[Path], whole: bool, jobs: int
    ) -> list[Request | UnreadableError]:
        return []
