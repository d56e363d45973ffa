"""Bounds on the work. A call past one is replaced by its summary, and that is reported."""

MAX_STEPS = 100_000  # For one entry. The requests that it has shown by then are kept.
ENTRY_STEPS = 2_500  # What an entry has for the calls that it follows in passing.
WANTED_STEPS = 12_000  # Past it, a call that is wanted has only the grace for further calls.
SENDING_STEPS = 16_000  # Past it, an entry follows no more sends either.
SIDE_STEPS = 1_000  # What a global, an attribute or a caller's argument has for its calls.
CALL_STEPS = 2_500  # The most that a call whose summary is of interest has for further calls.
BODY_STEPS = 3_000  # What such a call has beyond that, to finish.
GRACE_STEPS = 500  # Of those, what it may spend on calls that are of interest in turn.
PLAIN_CALL_STEPS = 200  # For any other call, with all that it calls.
IMPORT_STEPS = 100_000  # For a global or a class attribute, which may be a large table.
HEAVY_STEPS = 4_000  # A sender that takes more is followed again only for a value that changes.
TEMPLATE_STEPS = 20_000  # For one Jinja template, on top of the rest.
MAX_PASSES = 4  # Of one evaluation, each of which works out what the one before put off.
MAX_CALL_DEPTH = 24
MAX_UNROLLED = 256
MAX_UNROLLED_SENDS = 8
MAX_SAMPLES = 6
MAX_ALTERNATIVES = 16
MAX_SUPPLIERS = 8
MAX_CALLER_DEPTH = 2
MAX_DISTANCE = 3  # Of a caller from a request. Text, turns and tools are traced twice as far.
LARGEST_NUMBER = 2**64
MAX_PARTS = 4_000
MAX_CHARACTERS = 2_000_000


class OutOfStepsError(Exception):
    pass
