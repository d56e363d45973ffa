"""What the replay had to leave out or assume. Each text follows a count of lines or requests."""

from enum import Enum


class Notice(Enum):
    NO_REQUEST = "skipped, with no request to a chat model"
    FAILED = "skipped, since the vendor answered with an error"
    OTHER_VENDOR = "skipped, for a model of neither OpenAI nor Anthropic"
    OUT_OF_ORDER = "dated over a minute before an earlier line, and taken as sent right after it"
    UNSIZED = "with an image, a file, encrypted reasoning or a hosted tool, whose size is left out"
    GUESSED_THREAD = (
        "taken to continue the previous request of that model and key, as no response id is logged"
    )
    UNSEEN_THREAD = "continuing a response that was not replayed, whose turns are left out"
