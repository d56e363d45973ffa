"""Finds a project's root and its files."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from prefixlint.model.patterns import regex
from prefixlint.project.config import CONFIG_FILES, Config, ConfigError
from prefixlint.readers.files import is_file_under
from prefixlint.readers.screening import kind_of

STDIN = Path("-")
_ROOT_MARKS = (*CONFIG_FILES, ".git")
_TEST_PATH = regex(r"(?i)(?:^|/)(?:tests?/|test_[^/]*$|(?:tests|conftest)\.py$)|_test\.py$")
THIRD_PARTY = ("node_modules", "site-packages", "__pycache__")


def absolute(path: Path) -> Path:
    """Links are kept as they are, so that findings show the path that the user knows."""
    return Path(os.path.normpath(Path.cwd() / path))


def is_root(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _ROOT_MARKS)


def is_test_path(within_project: Path) -> bool:
    return bool(_TEST_PATH.search(within_project.as_posix()))


def is_test_code(path: Path) -> bool:
    """By its path within its project, which may itself lie in a folder of tests."""
    here = Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent
    root = next(filter(is_root, path.parents), here)
    return is_test_path(path.relative_to(root))


def matcher(patterns: Sequence[str], folder: Path) -> Callable[[Path], bool]:
    """Tests files against patterns in .gitignore's syntax, relative to `folder`."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise ConfigError(f"bad path pattern: {error}") from error
    return lambda path: path.is_relative_to(folder) and spec.match_file(path.relative_to(folder))


def walk(folder: Path, root: Path, config: Config, nested: list[Path]) -> Iterator[Path]:
    """The files that we can read under a folder. Projects inside it go to `nested` instead."""
    import rignore

    excluded = matcher(config.exclude, config.folder)

    def leave_out(path: Path) -> bool:
        if path == folder:
            return False
        if path.is_symlink() and not is_file_under(path, root):
            return True
        if kind_of(path) and path.is_file():
            return excluded(path)
        if not path.is_dir() or path.name in THIRD_PARTY or (path / "pyvenv.cfg").exists():
            return True
        if not is_root(path):
            return False
        if not excluded(path / "_"):
            nested.append(path)
        return True

    in_repository = any((above / ".git").exists() for above in (folder, *folder.parents))
    entries = rignore.walk(
        folder,
        require_git=in_repository,
        read_parents_ignores=in_repository or not is_root(folder),
        read_global_git_ignore=False,
        should_exclude_entry=leave_out,
    )
    try:
        yield from (path for path in entries if kind_of(path) and not path.is_dir())
    except OSError as error:
        raise ConfigError(f"cannot list {folder}: {error}") from error
