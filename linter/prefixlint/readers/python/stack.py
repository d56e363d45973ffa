"""Gives evaluation a call stack that suits its depth."""

import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_RECURSION_LIMIT = 6_000  # Each nested branch or call of the user's takes several frames of ours.
_FRAME_SLOTS = 2**17


def with_deep_stack(action: Callable[[], T]) -> T:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    return action()


# CPython maps a 16 KB block whenever a call crosses the end of one, and unmaps it on return. That
# took a tenth of a run. A huge frame gets a huge block, with room for all the frames below it.
with_deep_stack.__code__ = with_deep_stack.__code__.replace(co_stacksize=_FRAME_SLOTS)
