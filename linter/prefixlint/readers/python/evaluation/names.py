"""What a name says about a value. Names only break ties: they speak where the code does not."""

import re
from enum import Enum
from functools import lru_cache

from prefixlint.model.patterns import regex
from prefixlint.model.words import vocabulary


class Meaning(Enum):
    HISTORY = "the turns of a conversation"
    QUESTION = "what a user asks, or what is fetched for it"
    IDENTITY = "who the user is"
    PAYLOAD = "material to work on, which is per call where it fills user content"
    SETTING = "one of few values, or a fixed text"


_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These say how a value is held, not what it is.
_FORMS = vocabulary(
    "str string text txt list json formatted raw block section part parts info data value dict "
    "md markdown xml yaml obj for prompt llm the a get build format render safe clean"
)
_HISTORY = vocabulary(
    "history messages msgs turns conversation dialog dialogue historico mensagens"
)
_QUESTION = vocabulary("question query utterance pergunta consulta memories passages snippets")
_PEOPLE = vocabulary(
    "user customer tenant session conversation thread account member patient student employee "
    "org organization chat sender usuario cliente"
)
_IDENTIFYING = vocabulary("id uuid name key email profile location")
_SAID = vocabulary("input message msg text request content")
_MOMENTARY = vocabulary("state url page screen screenshot observation step time timestamp status")
_PAYLOAD = vocabulary(
    "context document documents doc docs text content contents data code diff patch goal task url "
    "result results output input message msg request response answer article essay review email "
    "ticket transcript chunk chunks summary html page elements error traceback log logs body "
    "comment note notes record item issue post sentence paragraph passage evidence claim topic "
    "title description prompt findings sources feedback observation report draft snippet q"
)
_SETTING = vocabulary(
    "language lang locale tone style mode format type kind status level config configuration "
    "settings setting options max min limit budget schema schemas instructions instruction rules "
    "guidelines policy examples example tools tool persona role system template model provider "
    "version delimiter separator count num n k threshold prefix suffix categories labels types "
    "criteria rubric skills dir directory path root platform os shell dialect company product "
    "brand region timezone hints flag enabled guide manual handbook catalog words length "
    "width height size"
)
# With one of these anywhere in it, a name is that of a setting.
_QUALIFIES_AS_SETTING = vocabulary(
    "system max min num default example is has use enable enabled include persona personality "
    "config style schema tools language static allow permit should can"
)
_NO_CONVERSATION = vocabulary("error log git commit initial shot base")
_CALLS = vocabulary("request trace correlation message")
_FETCHED = vocabulary("retrieved relevant search")
_WHOLE_PERSON = frozenset({"user", "customer", "tenant", "user_info"})
_JOBS = vocabulary("task goal objective ticket diff patch transcript essay article document issue")
_JOB_FORMS = _FORMS | vocabulary("description input content body")
_MODEL = regex(
    r"model|deployment|engine|provider|supports?_\w*(?:cach|retent|ttl|break)|capabilit",
    re.IGNORECASE,
)


@lru_cache(maxsize=16384)
def meaning_of(name: str) -> Meaning | None:
    """`name` is one identifier."""
    spelled = [word.lower() for word in _WORD.findall(name)]
    words = list(spelled)
    while len(words) > 1 and words[-1] in _FORMS:
        words.pop()
    if not words or name.endswith("__"):
        return None
    last, others = words[-1], set(words[:-1])
    if "current" in others and last in _MOMENTARY:
        return Meaning.QUESTION
    if last in _SETTING or others & _QUALIFIES_AS_SETTING:
        return Meaning.SETTING
    if last in _HISTORY and spelled[-1] == "prompt" and others - _HISTORY - {"chat"}:
        return None  # As in `summarize_history_prompt`, which says what the prompt is for.
    if last in _HISTORY and not others & _NO_CONVERSATION:
        return Meaning.HISTORY
    if last in _QUESTION or _is_said_or_fetched(spelled) or (last == "id" and others & _CALLS):
        return Meaning.QUESTION
    identifies = last in _IDENTIFYING and len(words) > 1 and words[-2] in _PEOPLE
    is_current = others == {"current"} and last in _PEOPLE
    if identifies or is_current or last == "username" or name.strip("_").lower() in _WHOLE_PERSON:
        return Meaning.IDENTITY
    is_payload = last in _PAYLOAD or spelled[-1] in _PAYLOAD - _FORMS
    return Meaning.PAYLOAD if is_payload else None


def _is_said_or_fetched(words: list[str]) -> bool:
    said = len(words) > 1 and words[-2] in ("user", "human") and words[-1] in _SAID
    return said or not _FETCHED.isdisjoint(words[:-1]) or words[-2:] == ["page", "content"]


def names_a_job(name: str) -> bool:
    """Whether it names the piece of work that a conversation or a call is started for."""
    words = [word.lower() for word in _WORD.findall(name) if word.lower() not in _JOB_FORMS]
    return bool(words) and words[-1] in _JOBS and _QUALIFIES_AS_SETTING.isdisjoint(words)


@lru_cache(maxsize=16384)
def is_about_model(name: str) -> bool:
    return bool(_MODEL.search(name))


_LOOKUP = regex(
    r"_*a?(?:search|similarity_search|retrieve|query|fetch|recall|scrape|crawl|execute|rerank|count"
    r"|get_relevant|find_(?:one|many|similar|relevant))(?:_|$|one$|all$|many$|val$|row$)"
    r"|\w+_search$"
)


@lru_cache(maxsize=16384)
def is_lookup(function: str) -> bool:
    """Retrieval, a database or a tool, unless what it fetches is a setting."""
    names_a_setting = meaning_of(function) is Meaning.SETTING and function != "count"
    return bool(_LOOKUP.match(function)) and not names_a_setting and "prompt" not in function
