"""Bounds on the work for one site. A value past a bound is unknown."""

MAX_STEPS = 400_000  # For one entry. Past it, the entry is reported as too complex.
IMPORT_STEPS = MAX_STEPS // 4  # For a global or a class attribute.
INLINING_STEPS = 4_000  # Past it, an entry follows no more calls.
VALUE_CALL_STEPS = 2_000  # For a call whose result is wanted, with all that it calls.
MAX_TRIED_STATEMENTS = 150  # A result that takes more of them hardly ever fits in those steps.
SIDE_CALL_STEPS = 250  # For a short function that shows no sign of prompts.
HELPER_CALL_STEPS = 2 * SIDE_CALL_STEPS  # For such a function, if it is tiny or is given a prompt.
TINY_FUNCTION = 8  # Lines of code.
TEMPLATE_STEPS = 20_000  # For one Jinja template, on top of the rest.
SENDING_CALL_STEPS = 2_500  # For a call that a prompt is followed into.
HEAVY_WRAPPER_STEPS = 700  # A function that takes more is not followed again for each caller.
MAX_CALL_DEPTH = 10
MAX_UNROLLED = 256
MAX_UNROLLED_SENDS = 8
MAX_SAMPLES = 6
LARGEST_NUMBER = 2**64
MAX_PARTS = 4_000
MAX_CHARACTERS = 2_000_000


class OutOfStepsError(Exception):
    pass
