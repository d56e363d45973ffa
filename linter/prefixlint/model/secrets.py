"""Recognises credentials, by their form in text and by the name of the field that holds them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from prefixlint.model.found import Found, apart
from prefixlint.model.words import ENUMERATIONS, NOT_THE_VALUE, name_words, vocabulary

API_KEY = "an API key"
TOKEN = "an access token"
PASSWORD = "a password"
PRIVATE_KEY = "a private key"
SECRET = "a secret"

_FIELDS = {
    ending: kind
    for kind, endings in {
        API_KEY: "apikey accesskey secretkey masterkey subscriptionkey rolekey chaveapi",
        TOKEN: """accesstoken refreshtoken authtoken apitoken bearertoken oauthtoken bottoken
            githubtoken ghtoken gitlabtoken slacktoken hftoken telegramtoken discordtoken
            secrettoken tokenacesso""",
        PASSWORD: "password passwd passphrase pgpassword dbpass smtppass senha senhabanco",
        PRIVATE_KEY: "privatekey signingkey encryptionkey chaveprivada",
        SECRET: """clientsecret apisecret appsecret jwtsecret webhooksecret signingsecret
            sessionsecret chavesecreta""",
    }.items()
    for ending in endings.split()
}
_NOT_SECRET = NOT_THE_VALUE | vocabulary(
    "change esqueci forgot invalid missing public publishable redefinir reset"
)
# These name a credential only with more evidence: a dict has keys, and a tokenizer has tokens.
_AMBIGUOUS = {
    "key": API_KEY,
    **dict.fromkeys(("token", "bearer", "jwt", "authorization"), TOKEN),
    **dict.fromkeys(("pass", "pwd", "pw"), PASSWORD),
    **dict.fromkeys(("secret", "credential", "credentials"), SECRET),
}
_SERVICES = vocabulary(
    """anthropic aws azure cohere datadog deepseek discord gemini github gitlab groq huggingface
    mailgun mistral openai openrouter pinecone sendgrid serpapi stripe tavily twilio"""
)
_OTHER_SENSES = vocabulary(
    """anon answer begin blob bos boundary bucket cache cancel cancellation cls column config
    context continuation cursor data dedup dedupe delimiter dict done end eof eom eos eot experiment
    field file fim first flag foreign group hot id idempotency image index input issue item last
    lock lookup map marker memory message meta metadata min model next object order output pad
    padding page pagination partition per prefix prev primary project prompt range record redis
    render result routing row s search second sentinel sep separator shard site sort special split
    start state stop suffix sync template tenant text think thread tokenizer tool total unique unk
    unknown version vocab word"""
)
_LONGEST_NAME = 200  # What is longer is no name, and the caches would keep it.
_SHORTEST_OPAQUE = 8
_LONGEST_PASSPHRASE = 12  # Words.
_PLACEHOLDER = (
    r"(?is)\W*|<.*>|\[.*\]|\$?\{.*\}|%\(\w+\)s|(?:sk-)?[x.*-]+|none|null|n/a|todo|redacted|not.set"
    r"|(?:.*[\W_])?your[\W_].*"
)


@lru_cache(maxsize=65536)
def secret_field(dotted_name: str) -> str | None:
    """The kind of credential that a variable, attribute or key of this name holds."""
    words = name_words(dotted_name)
    own = name_words(dotted_name.rpartition(".")[2])
    if not _SERVICES.isdisjoint(own[:-1]) and (kind := ambiguous_field(dotted_name)):
        return kind
    for length in (2, 1):
        if kind := _FIELDS.get("".join(words[-length:])):
            is_member = not ENUMERATIONS.isdisjoint(words[:-length][-1:])
            return kind if _NOT_SECRET.isdisjoint(own[:-length]) and not is_member else None
    return None


@lru_cache(maxsize=65536)
def ambiguous_field(dotted_name: str) -> str | None:
    """The kind of credential that a name such as `TOKEN` or `billing_key` may hold."""
    words = name_words(dotted_name.rpartition(".")[2])
    if not words or not _NOT_SECRET.isdisjoint(words) or not _OTHER_SENSES.isdisjoint(words[-2:]):
        return None
    return _AMBIGUOUS.get(words[-1])


def secret_setting(name: str) -> str | None:
    """For an environment variable, where a token is no tokenizer's. A key may still be anything."""
    kind = ambiguous_field(name) if name.isupper() and name != "PWD" else None
    return None if kind == API_KEY else kind


def may_name_secret(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and bool(secret_field(name) or ambiguous_field(name))


def written_secret(name: str, text: str) -> str | None:
    """The kind of credential that a literal is, given the name that holds it."""
    if re.fullmatch(_PLACEHOLDER, text) or text.endswith("..."):
        return None
    if kind := secret_field(name):
        is_prose = len(text.split()) > _LONGEST_PASSPHRASE and "-----" not in text
        return None if is_prose or _is_label(name, text) else kind
    return ambiguous_field(name) if is_opaque(text) else None


def _is_label(name: str, text: str) -> bool:
    """Whether it names the credential, as a header, a variable or a form's question does."""
    if not re.fullmatch(r"[A-Za-z _:?.-]{1,80}", text) or not may_name_secret(text.strip(".")):
        return False
    repeats_name = set(name_words(text)) <= {"x", *name_words(name)}
    return repeats_name or " " in text or (text.isupper() and "_" in text)


def is_opaque(text: str) -> bool:
    """One run of letters and digits that is no word with a number, such as `desk-v2`."""
    text = text.removeprefix("Bearer ").removeprefix("Basic ")
    if re.search(r"[\s<>|\[\]]", text):
        return False
    return any(
        len(run) >= _SHORTEST_OPAQUE and len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", run)) > 2
        for run in re.findall(r"[A-Za-z0-9]+", text)
    )


# The kind, the fixed opening, the rest of the opening, the random part and its least length.
_KEY_FORMATS = (
    (API_KEY, "sk-", r"(?:(?:proj|svcacct|admin|or-v1|ant-[a-z]{3,5}\d\d)-)?", r"[\w-]", 32),
    (API_KEY, "sk_live_", "", r"\w", 24),
    (API_KEY, "rk_live_", "", r"\w", 24),
    (API_KEY, "AIza", "", r"[\w-]", 35),
    (API_KEY, "AKIA", "", r"[A-Z2-7]", 16),
    (API_KEY, "gsk_", "", r"\w", 48),
    (API_KEY, "xai-", "", r"\w", 60),
    (API_KEY, "pplx-", "", r"\w", 40),
    (API_KEY, "SG.", "", r"[\w.-]", 66),
    (TOKEN, "gh", "[opsur]_", r"\w", 36),
    (TOKEN, "github_pat_", "", r"\w", 60),
    (TOKEN, "glpat-", "", r"[\w-]", 20),
    (TOKEN, "hf_", "", r"[A-Za-z0-9]", 34),
    (TOKEN, "npm_", "", r"[A-Za-z0-9]", 36),
    (TOKEN, "pypi-", "", r"[\w-]", 80),
    (TOKEN, "xox", r"[abprs]-(?:\d{1,15}-){0,3}", r"[\w-]", 24),
)
_SHORTEST_SAMPLE = 8
_SHORTEST_PASSWORD = 8
_SHORTEST_PRIVATE_KEY = 60
_JUDGED_OF_PRIVATE_KEY = 128  # Characters. A long key holds a sample word by chance.
_LEAST_DISTINCT = 10  # Characters of a random key.
_LONGEST_MEAN_STRETCH = 3
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?>(?:\s|\\[nr]|[A-Z][\w-]{1,20}: [\w,-]++)*)"
    r"(?P<random>(?>(?:[A-Za-z0-9+/=]{16,}+(?>(?:\s|\\[nr])*))+))"
    r"(?:[A-Za-z0-9+/=]*+(?>(?:\s|\\[nr])*)-----END [A-Z ]{1,40}-----)?"
)
_URL_PASSWORD = r"://[^\s:/@]{0,128}+:(?P<random>[^\s/@]{1,256}+)@(?P<host>[\w.-]*)"
_SAMPLE_WORDS = (
    r"(?i)example|exemplo|sample|placeholder|redacted|changeme|dummy|fake|your|xxxx|abcde|12345"
)


def _key_patterns(text: str, with_samples: bool) -> Iterator[tuple[str, re.Pattern[str]]]:
    """One pattern a vendor, and only for the openings that the text has."""
    for kind, opening, variant, letter, length in _KEY_FORMATS:
        if opening in text:
            fixed = re.escape(opening)
            least = _SHORTEST_SAMPLE if with_samples else length
            pattern = rf"{fixed}(?<![A-Za-z0-9]{fixed}){variant}(?P<random>{letter}{{{least},}})"
            yield kind, re.compile(pattern, re.ASCII)


def find_secrets(text: str) -> list[Found]:
    """The literal credentials that are plainly real. Samples and placeholders are left out."""
    return apart(_find(text, with_samples=False))


def find_possible_secrets(text: str) -> Iterator[Found]:
    """Also whatever only has the form of a credential."""
    return _find(text, with_samples=True)


def _find(text: str, with_samples: bool) -> Iterator[Found]:
    for kind, pattern in _key_patterns(text, with_samples):
        for key in pattern.finditer(text):
            is_identifier = "_" in key[0] and re.fullmatch(r"[a-z_]+\d{0,3}", key[0])
            if not is_identifier and (with_samples or _is_random(key["random"])):
                yield Found(kind, *key.span())
    for block in re.finditer(_PRIVATE_KEY, text):
        body = block["random"]
        is_long = len(body) >= _SHORTEST_PRIVATE_KEY
        if with_samples or (is_long and _is_random(body[:_JUDGED_OF_PRIVATE_KEY])):
            yield Found(PRIVATE_KEY, *block.span())
    for url in re.finditer(_URL_PASSWORD, text):
        is_placeholder = re.match(r"[{<\[]|\$[{(A-Z]|%[s(]", url["random"])
        if not is_placeholder and (with_samples or _is_real_login(url["random"], url["host"])):
            yield Found(PASSWORD, *url.span("random"))


def _is_random(body: str) -> bool:
    if re.search(_SAMPLE_WORDS, body) or len(set(body)) < _LEAST_DISTINCT:
        return False
    # Words keep to one class of character for several letters; a random key keeps changing class.
    stretches = len(re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", body))
    return stretches * _LONGEST_MEAN_STRETCH >= len(body)


def _is_real_login(password: str, host: str) -> bool:
    if re.search(_SAMPLE_WORDS, password) or re.search(r"(?i)passw|senha|secret|test", password):
        return False
    is_sample_host = re.search(r"localhost|^127\.|example|exemplo|^host(?:name)?$|^$", host)
    is_mixed = re.search(r"\d", password) and re.search(r"[A-Za-z]", password)
    return len(password) >= _SHORTEST_PASSWORD and bool(is_mixed) and not is_sample_host
