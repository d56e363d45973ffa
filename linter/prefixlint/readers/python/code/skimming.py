"""Tells from a function's text that it cannot be hot, which spares parsing it.

It looks for the signs of `heat.py` in a coarser way, so a new sign there needs one here too.
"""

from functools import lru_cache

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.readers.python.code import signs
from prefixlint.readers.python.code.heat import Heat, names_a_text
from prefixlint.readers.python.code.slicing import SMALL_BODY
from prefixlint.readers.python.code.steps import is_sending
from prefixlint.readers.syntax.spelling import statements_in, without_prose, without_text

# A search is far quicker when its pattern, or each of its branches, begins with fixed characters.
_CALL_BACKWARDS = regex(r"\( *(\w+(?:\s*\.\s*\w*)?)")
_SDK_METHOD = regex(rf"\.\s*(?:{'|'.join(signs.SDK_METHODS)})\b")
_SYSTEM_ROLE = regex(rf"""role["']?\s*[:=][\s(]*[\w.]*["']?(?i:{"|".join(SYSTEM_ROLES)})""")
_MODEL_KEY = regex(r"""model["']\s*:""")
_TURNS_KEY = regex(r"""(?:messages|input)["']\s*:""")
_SYSTEM_PROMPT = regex(r"system_prompt\s*=")
_TURNS_KEYWORD = regex(r"(?:messages|history)\s*=")
_REQUEST_KEYWORDS = "|".join(rf"{name}\s*=" for name in signs.REQUEST_KEYWORDS)
_WARM_WORD = regex(rf"""role["']|role\s*=|Message\s*\(|{_REQUEST_KEYWORDS}""")
_JOIN = regex(r"""\+|%|f[rR]?["']|F[rR]?["']|\.(?:join|replace)\b""")
_CAPITALS = regex(r"\b[A-Z_][A-Z\d_]*\b")
_LINE_OPENING = regex(r"""["']|\\n""")
_RESOURCES = tuple(signs.SDK_RESOURCES)
_SURELY_LARGE = 2 * SMALL_BODY  # Statements, of which not all are steps.
_LONGEST_GAP = 100  # Characters from a resource's name to its method.


def may_be_hot(name: str, function: str) -> bool:
    if signs.PROMPT_NAME.search(name) or _shows_a_request(function):
        return True
    heats = list(map(_heat_of_text, statements_in(function)))
    if Heat.HOT in heats:
        return True
    is_large = len(heats) > _SURELY_LARGE
    heat = _heat_of_calls(function, is_large)
    if heat is Heat.NONE:
        return False
    is_warm = Heat.WARM in heats or _WARM_WORD.search(function)
    needed = Heat.WARM if is_warm else Heat.HOT
    # Prose has words before brackets too. It is only taken out where that may matter.
    return heat >= needed and _heat_of_calls(without_prose(function), is_large) >= needed


def _heat_of_calls(code: str, is_large: bool) -> Heat:
    """Warm, if one of them only looks like a send."""
    calls = set(_CALL_BACKWARDS.findall(code[: code.find("(") : -1]))
    if any(map(_is_hot_call, calls)):
        return Heat.HOT
    sending = filter(is_sending, (each.partition(".")[0].strip()[::-1] for each in calls))
    if is_large:
        sending = filter(signs.MODEL_CALL_NAME.search, sending)
    return Heat.WARM if any(sending) else Heat.NONE


def _shows_a_request(text: str) -> bool:
    methods = (found.start() for found in _SDK_METHOD.finditer(text))
    return bool(
        any(
            text[max(at - _LONGEST_GAP, 0) : at].rstrip("\\\n\t ").endswith(_RESOURCES)
            for at in methods
        )
        or ("cache" in text and any(map(text.__contains__, signs.CACHE_KEYS)))
        or _SYSTEM_ROLE.search(text)
        or (_MODEL_KEY.search(text) and _TURNS_KEY.search(text))
        or (_SYSTEM_PROMPT.search(text) and _TURNS_KEYWORD.search(text))
    )


@lru_cache(maxsize=65536)
def _is_hot_call(backwards: str) -> bool:
    receiver, _, name = "".join(backwards[::-1].split()).rpartition(".")
    if name in signs.AGENT_METHODS:
        return bool(signs.AGENT_NAME.search(receiver))
    known = name in signs.FRAMEWORK_CALLS or name in signs.FILLING_METHODS
    return known or bool(signs.LOADER_NAME.search(name))


def _heat_of_text(statement: str) -> Heat:
    lowered = statement.lower()
    may_be_named = "prompt" in lowered or "system" in lowered or "instruction" in lowered
    if not may_be_named and len(statement) < signs.LONG_TEXT:
        return Heat.NONE
    if not _JOIN.search(statement):
        return Heat.NONE
    code = without_text(statement)
    is_long = len(statement) - len(code) >= signs.LONG_TEXT
    if may_be_named and signs.PROMPT_NAME.search(code):
        is_system = "system" in code.rpartition("=")[0].lower()
        substantial = is_long or is_system or any(map(names_a_text, _CAPITALS.findall(code)))
        return Heat.HOT if substantial else Heat.WARM
    if is_long:
        speaks = signs.SPEAKS_TO_A_MODEL.search(_LINE_OPENING.sub("\n", lowered))
        return Heat.HOT if speaks else Heat.WARM
    return Heat.NONE
