"""Keeps the recorder's own failures away from the application."""

from __future__ import annotations

import os

_told: set[str] = set()


class _Contained:
    """Swallows an exception, and tells of each kind once. Its text could quote a request."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        cause = getattr(error, "strerror", None) or type(error).__name__
        if cause not in _told:
            _told.add(cause)
            try:
                os.write(2, f"prefixlint: the recording may be incomplete: {cause}\n".encode())
            except OSError:
                return True
        return True


contained = _Contained()
