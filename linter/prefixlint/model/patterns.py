"""Regular expressions that are compiled on first use. A check of one file uses few of them."""

import re
from typing import cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> object:
        member: object = getattr(re.compile(*self._arguments), name)
        setattr(self, name, member)
        return member


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods. The functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(pattern, flags))
