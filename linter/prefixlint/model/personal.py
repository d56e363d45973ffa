"""Recognises personal data by its form in text.

A false alarm costs more than a miss here. `masking` adds the doubtful forms.
"""

import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from prefixlint.model.encoded import find_in_any_encoding
from prefixlint.model.found import Found, apart
from prefixlint.model.numbers import LABELLED_IDS, is_mobile_phone, is_possible_phone, is_valid
from prefixlint.model.personal_fields import (
    ACCOUNT,
    ADDRESS,
    CARD,
    CPF,
    EMAIL,
    IP,
    NAME,
    NATIONAL_ID,
    PHONE,
    SSN,
)
from prefixlint.model.words import name_words, vocabulary, without_accents


def find_personal(text: str) -> list[Found]:
    """The personal values in the literal text of a cache key, also where they are encoded."""
    return apart(find_in_any_encoding(text, find_plainly_written))


def _digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)


def _is_phone(found: re.Match[str]) -> bool:
    digits = _digits(found["value"])
    if found["value"].startswith("+"):
        return is_possible_phone(found["value"])
    is_date = re.match(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d", digits)
    is_epoch = digits.startswith("1") and len(digits) in (10, 13)
    return not is_epoch and not is_date


def _is_card(found: re.Match[str]) -> bool:
    digits = _digits(found["value"])
    has_issuer = re.fullmatch(r"3[47]\d{13}|(?:4\d|5[0-5]|2[2-7]|6\d)\d{14}", digits)
    return bool(has_issuer) and is_valid("luhn", digits)


def _is_cpf(found: re.Match[str]) -> bool:
    digits = _digits(found["value"])
    return len(set(digits)) > 1 and is_valid("br.cpf", digits)


def _checked_as(scheme: str) -> Callable[[re.Match[str]], bool]:
    return lambda found: is_valid(scheme, found["value"])


def _is_labelled_id(found: re.Match[str]) -> bool:
    scheme = LABELLED_IDS.get(found["label"].lower())
    return scheme is not None and is_valid(scheme, found["value"])


def _is_ipv4(found: re.Match[str]) -> bool:
    octets = [int(octet) for octet in found["value"].split(".")]
    if max(octets) > 255 or octets[0] in (0, 127, 255):
        return False
    label = "".join(name_words(found.string[max(found.start() - 16, 0) : found.start()])[-1:])
    if label in ("ip", "ipv", "addr"):
        return True
    # Four small numbers are more often a version.
    is_version = label in ("v", "version", "versao", "build", "release")
    return not is_version and octets[0] > 9 and max(octets) > 31 and octets[3] > 0


def _is_ipv6(found: re.Match[str]) -> bool:
    groups = found["value"].split(":")
    gaps = groups.count("")
    has_letters = re.search(r"^2001|[a-fA-F]", found["value"]) is not None
    return has_letters and (gaps == 1 or (gaps == 0 and len(groups) == 8))


_GIVEN_NAMES = vocabulary(
    """adriana ahmed alexandre alice aline amanda ana andre andrew ann anna anne anthony antonio
    barbara beatriz bob brian bruna bruno camila carla carlos carol carolina charles chris
    christopher claudia daniel daniela david diego eduardo elena elizabeth emily emma eric fatima
    felipe fernanda fernando francisca francisco gabriel gabriela george guilherme gustavo helena
    henrique isabel isabela jack james jane jason jennifer jessica joana joao joe john jorge jose
    joseph juan julia juliana karen kevin larissa laura leonardo leticia linda lisa lucas luis luiz
    luiza manuel marcelo marcia marcos margaret maria mariana mary mateus matthew michael michelle
    miguel mohammed nancy olivia patricia paul paula paulo pedro peter priya rafael rahul raimundo
    renata ricardo richard robert roberto rodrigo sandra sara sarah sofia sophia steven susan thiago
    thomas tiago vanessa vitor william"""
)
_SURNAMES = vocabulary(
    """almeida alves anderson andrade araujo barbosa brown campos cardoso carvalho castro chen clark
    conceicao costa davis dias doe fernandes ferreira freitas garcia gomes goncalves gonzalez harris
    hernandez jackson johnson jones khan kim kumar lee lewis lima lopes lopez machado marques martin
    martinez martins melo mendes miller moore moreira nascimento nguyen nunes oliveira patel pereira
    perez pinto ramos ribeiro robinson rocha rodrigues rodriguez sanchez santos sharma silva singh
    smith soares sousa souza taylor teixeira thompson vieira walker wang williams wilson zhang"""
)
_NOT_SURNAMES = vocabulary(
    """agent agente assistant assistente atendimento bot chat code coder demo desk docs help helper
    persona prod prompt sales suporte support system test tutor vendas voice"""
)


def _is_name(found: re.Match[str]) -> bool:
    given, other = found["given"], found["other"]
    if without_accents(given).lower() not in _GIVEN_NAMES:
        return False
    family = without_accents(other).lower()
    as_in_prose = given.istitle() and other.istitle() and found["gap"] == " "
    return family in _SURNAMES or (as_in_prose and family not in _NOT_SURNAMES)


_START = r"(?<![^\W_])"
_END = r"(?![^\W_])"
# A number that is no part of a longer one, a version or a uuid.
_NUMBER = _START + r"(?<!(?<!v)\d[.-])(?<!-[0-9a-f]{4}-)(?P<value>%s)" + _END + r"(?![.-]\d)"
_LABEL = _START + r"(?i:%s)[ _:=/#-]{0,3}(?P<value>%s)" + _END
_WORD = r"[^\W\d_]{2,30}+"
_CAPITALISED = r"[A-ZÀ-Ý][a-zà-ÿ]{1,30}+"
_DOMAINS = """com|org|net|edu|gov|mil|info|biz|dev|app|name|tech|online|site|store|email|cloud|xyz
    |example|test|invalid|(?!md|py|js|ts|sh)[a-z]{2}"""
_STREETS = "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Terrace|Parkway|Court"
_RUAS = r"Rua|Avenida|Av\.|Alameda|Travessa|Pra[cç]a|Rodovia|Estrada"

# Every repeat is bounded or cannot be entered twice, so hostile text takes linear time.
_SHAPES: tuple[tuple[str, str, Callable[[re.Match[str]], bool] | None], ...] = (
    (
        EMAIL,
        r"(?xi)(?<![\w.%+-])(?!git@|no-?reply@)(?P<value>[\w.%+-]++@(?!v\d|\d+\.\d)"
        rf"(?:[\w-]{{1,63}}+\.){{1,6}}(?:{_DOMAINS})){_END}",
        None,
    ),
    (CARD, _NUMBER % r"\d{15,16}|\d{4}([ -])\d{4}\2\d{4}\2\d{4}|\d{4}[ -]\d{6}[ -]\d{5}", _is_card),
    (CPF, _NUMBER % r"\d{3}\.\d{3}\.\d{3}-\d\d|\d{9}-?\d\d", _is_cpf),
    (CPF, _LABEL % ("cpf", r"\d{11}"), _is_cpf),
    (SSN, _NUMBER % r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}", None),
    (SSN, _LABEL % ("ssn", r"\d{3} ?\d\d ?\d{4}"), None),
    (
        NATIONAL_ID,
        _LABEL
        % (f"(?P<label>{'|'.join(LABELLED_IDS)})", r"[XYZ]?\d(?:[ .-]?\d){6,14}(?:-?[A-Z])?"),
        _is_labelled_id,
    ),
    (
        NATIONAL_ID,
        _NUMBER % r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
        _checked_as("it.codicefiscale"),
    ),
    (NATIONAL_ID, _NUMBER % r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d", _checked_as("mx.curp")),
    (NATIONAL_ID, _NUMBER % r"\d{6}(?:19|20)\d{9}[\dX]", _checked_as("cn.ric")),
    (
        ACCOUNT,
        _NUMBER % r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?",
        _checked_as("iban"),
    ),
    (PHONE, rf"{_START}(?P<value>\+[1-9](?:[ .()-]{{0,2}}\d){{9,14}}){_END}", _is_phone),
    (
        PHONE,
        _NUMBER % r"\([2-9]\d\d\) ?\d{3}[ .-]\d{4}|(?:1-)?[2-9]\d\d([.-])[2-9]\d\d\2\d{4}",
        None,
    ),
    (
        PHONE,
        _NUMBER % r"\([1-9]{2}\) ?9?\d{4}-?\d{4}|[1-9]{2}[ -]9\d{4}-\d{4}|55[1-9]{2}9\d{8}",
        None,
    ),
    (
        PHONE,
        _LABEL % ("(?:tele)?(?:ph|f)one|tel|mobile|celular|whatsapp", r"\d(?:[ -]?\d){9,12}"),
        _is_phone,
    ),
    (
        IP,
        _START + r"(?<!\d\.)(?P<value>(?:(?:0|[1-9]\d{0,2})\.){3}\d{1,3})(?!\.?\d|[^\W_])",
        _is_ipv4,
    ),
    (
        IP,
        rf"(?i){_START}(?P<value>[23f][\da-f]{{3}}(?::[\da-f]{{0,4}}){{3,7}})(?<!:){_END}",
        _is_ipv6,
    ),
    (
        ADDRESS,
        _NUMBER
        % rf"\d{{1,5}}[A-Z]? (?:(?:{_CAPITALISED}|\d{{1,3}}[a-z]{{2}}) ){{1,3}}(?:{_STREETS})",
        None,
    ),
    (ADDRESS, _NUMBER % rf"(?i:(?!20\d\d)\d{{2,5}}[a-z]?[ _-]{_WORD}[ _-](?:street|avenue))", None),
    (
        ADDRESS,
        _NUMBER % rf"(?:{_RUAS}|rua|avenida)(?:[ _-]{_WORD}){{1,5}},?[ _-](?:n[º°.o] ?)?\d{{1,5}}",
        None,
    ),
    (
        NAME,  # A lookahead, because any word may be the first of a name.
        rf"(?<![^\W\d_])(?=(?P<value>(?P<given>{_WORD})(?P<gap>[ ._+-])(?:d[aeo]s?(?P=gap))?"
        rf"(?P<other>{_WORD})(?: (?:d[aeo]s? )?{_CAPITALISED}){{0,2}}))",
        _is_name,
    ),
    (
        NAME,
        rf"(?=(?P<value>(?P<given>{_CAPITALISED})(?P<gap>)(?P<other>{_CAPITALISED})))",
        _is_name,
    ),
    (
        NAME,
        _START + r"(?i:(?:full|first|last)[_-]?name|surname|sobrenome|nome[_-]completo)[:=] ?"
        rf"(?P<value>{_CAPITALISED}(?: {_CAPITALISED}){{0,3}})",
        None,
    ),
)
_LEAST_DIGITS = {CARD: 15, CPF: 11, PHONE: 10, SSN: 9, ADDRESS: 1, NATIONAL_ID: 7, ACCOUNT: 9}


def find_plainly_written(text: str, kinds: Container[str] | None = None) -> Iterator[Found]:
    digits = len(re.findall(r"\d", text))
    for kind, pattern, confirms in _SHAPES:
        if kinds is not None and kind not in kinds:
            continue
        if digits < _LEAST_DIGITS.get(kind, 0) or (kind == EMAIL and "@" not in text):
            continue  # Compiling a pattern takes longer than checking a small file.
        for found in re.finditer(pattern, text):
            if confirms is None or confirms(found):
                yield Found(kind, *found.span("value"))


_VERIFIABLE = frozenset({EMAIL, PHONE, CARD, ACCOUNT, CPF, SSN, NATIONAL_ID})
_MAIL_PROVIDERS = vocabulary(
    "aol bol fastmail gmail gmx hotmail icloud outlook proton protonmail uol yahoo yandex"
)
_SAMPLE_MAIL = r"(?i)exa?[me]+pl[eo]|sample|test|invalid|acme|\bdoe\b|your|user|name|fulano"
_SAMPLE_NUMBER = r"(\d)\1{4}|(\d\d)\2{2}|123456|654321|^078051120$|^378282246310005$"


@lru_cache(maxsize=256)  # The requests of a project or a log share their long texts.
def find_plainly_real(text: str) -> list[Found]:
    """The values in a prompt that are neither samples nor a company's own contacts."""
    found = apart(find_plainly_written(text, _VERIFIABLE))
    return [each for each in found if _is_real(each.kind, text[each.start : each.end])]


def _is_real(kind: str, value: str) -> bool:
    if kind == EMAIL:
        mailbox, _, domain = value.partition("@")
        is_own = domain.partition(".")[0].lower() in _MAIL_PROVIDERS
        is_named = any(find_plainly_written(mailbox, {NAME}))
        return (is_own or is_named) and not re.search(_SAMPLE_MAIL, value)
    if re.search(_SAMPLE_NUMBER, _digits(value)):
        return False
    return kind != PHONE or (value.startswith("+") and is_mobile_phone(value))
