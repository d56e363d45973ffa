"""What the replay had to leave out or assume. Each text follows a count of lines or requests."""

from enum import Enum

from prefixlint.readers.logs.entries import Loss


class Notice(Enum):
    NO_REQUEST = "skipped, with no request to a chat model"
    FAILED = "skipped, since the vendor answered with an error"
    OTHER_VENDOR = "skipped, for a model whose cache is not known here"
    UNDATED = "with no time, taken as sent back to back, so that nothing expires between them"
    UNSIZED = "with an image, a file, encrypted reasoning or a hosted tool, whose size is left out"
    GUESSED_THREAD = (
        "taken to continue the previous request of that model and key, as no response id is logged"
    )
    UNSEEN_THREAD = "continuing a response that was not replayed, whose turns are left out"
    UNREAD_REPLY = "whose reply could not be unpacked, so its usage is not known"
    NO_MARKERS = "in a format that leaves out cache markers, so no miss is blamed on them"
    NO_OPTIONS = "in a format that leaves out cache keys and options, so defaults are assumed"
    NO_TOOLS = "in a format that may leave out tools, so a change in them is not seen"
    NO_INSTRUCTIONS = "in a format that does not tell `instructions` from a system message"
    UNPREDICTED = "left out of the predicted figures, which depend on what the format leaves out"


OF_LOSS = {
    Loss.MARKERS: Notice.NO_MARKERS,
    Loss.OPTIONS: Notice.NO_OPTIONS,
    Loss.TOOLS: Notice.NO_TOOLS,
    Loss.INSTRUCTIONS: Notice.NO_INSTRUCTIONS,
}
