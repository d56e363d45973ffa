"""Short stretches of prompt text."""

from prefixlint.reports.display import Mask

_CONTEXT = 120  # Characters: room for a value of several words, with its label.
_LONGEST_WORD = 4000  # A web token is one word, and is only recognised whole.


def excerpt(text: str, start: int, end: int, mask: Mask) -> str:
    """A masked slice, with an ellipsis where it is cut."""
    start = max(start, 0)
    shown = masked_slice(text, start, end, mask)
    return f"{'…' if start else ''}{shown}{'…' if end < len(text) else ''}"


def masked_slice(text: str, start: int, end: int, mask: Mask) -> str:
    """`text[start:end]` on one line. It is masked first: half a value may go unrecognised."""
    left, right = max(start - _CONTEXT, 0), end + _CONTEXT
    furthest_left = max(left - _LONGEST_WORD, 0)
    left = max(text.rfind(" ", furthest_left, left), furthest_left)
    space = text.find(" ", right, right + _LONGEST_WORD)
    right = space if space >= 0 else right + _LONGEST_WORD
    shown = mask(text[left:right])[start - left : end - left]
    # A line break or a no-break space may be the very difference that is being shown.
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in shown)
