"""Recognises personal data, by its form in text and by the name of the field that holds it.

A false alarm costs more than a miss here. `masking` adds the doubtful forms.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

EMAIL = "an email address"
PHONE = "a phone number"
NAME = "a person's name"
ADDRESS = "a postal address"
IP = "an IP address"
CARD = "a card number"
SSN = "a social security number"
CPF = "a CPF"
NATIONAL_ID = "a national id"


class Found(NamedTuple):
    kind: str
    start: int
    end: int


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_FILLER = vocabulary("da de do of the self cls get")
# These say what form a value has, and nothing about what it holds.
_FORMS = vocabulary(
    "b base bytes clean e encoded line lower normalized quoted raw str string value"
)
# These make a name stand for something about the value, or for an action on it.
NOT_THE_VALUE = vocabulary(
    """allow anon anonymized ask assign by can check digest dummy enable encrypt encrypted example
    fake from has hash hashed hide hmac include is mask masked max md min mock need needs no not num
    obfuscated placeholder redact redacted require required requires sample send sha should show tem
    tokenized use validate verify with without"""
)
# The members of these name a kind of value, as `Channel.EMAIL` does.
ENUMERATIONS = vocabulary("category channel enum field kind method mode platform type")


def name_words(name: str) -> list[str]:
    """The meaningful words of an identifier in any style, in lower case and without numbers."""
    written = _NAME_WORD.findall(without_accents(name).replace("IPv", "Ipv"))
    words = [word.lower().rstrip("0123456789") for word in written]
    while words and words[-1] in _FORMS:
        words.pop()
    return [word for word in words if word not in _FILLER]


_PESSOAS = vocabulary(
    "aluno candidato cliente comprador contato funcionario paciente pessoa titular usuario"
)
_PEOPLE = _PESSOAS | vocabulary(
    """applicant buyer caller candidate cardholder contact customer employee guest member passenger
    patient person recipient student subscriber user visitor"""
)
_THINGS = ENUMERATIONS | vocabulary(
    """admin agent app assistant bind bot branch class cluster company container db default
    deployment dns empresa file font func function gateway host local model module node noreply org
    organization package pod project provider proxy repo repository server service servidor smtp
    suporte support system table task team tenant tool vm worker"""
)
_FIELDS = {
    ending: kind
    for kind, endings in {
        EMAIL: "email emails emailaddress emailaddr mailaddress mailaddr",
        PHONE: """phone telephone cellphone mobilephone phonenumber phoneno phonenum mobilenumber
            msisdn telefone celular fone whatsappnumber numerowhatsapp""",
        NAME: """fullname firstname lastname givenname familyname middlename legalname realname
            maidenname surname nomecompleto primeironome nomesocial sobrenome""",
        ADDRESS: """streetaddress homeaddress postaladdress mailingaddress shippingaddress
            billingaddress deliveryaddress endereco enderecoentrega enderecocobranca
            enderecoresidencial enderecocompleto logradouro""",
        IP: "ip ipaddress ipaddr ipvaddress clientip remoteaddr remoteaddress forwardedfor",
        CARD: "cardnumber creditcard debitcard ccnumber numerocartao cartaocredito",
        SSN: "ssn socialsecuritynumber",
        CPF: "cpf cpfnumber cpfcnpj",
        NATIONAL_ID: "nationalid passportnumber passaporte",
    }.items()
    for ending in endings.split()
}
# These hold personal data only when they belong to a person.
_FIELDS_OF_PEOPLE = {
    **dict.fromkeys(("name", "nome", "displayname"), NAME),
    **dict.fromkeys(("address", "street", "rua"), ADDRESS),
    **dict.fromkeys(("mobile", "tel", "whatsapp"), PHONE),
    **dict.fromkeys(("passport", "rg", "taxid"), NATIONAL_ID),
    "mail": EMAIL,
}


@lru_cache(maxsize=65536)
def personal_field(dotted_name: str) -> str | None:
    """The kind of personal data that a variable, attribute or key of this name holds."""
    words = name_words(dotted_name)
    own = name_words(dotted_name.rpartition(".")[2])
    if len(own) > 1 and own[-1] in _PESSOAS:  # Portuguese puts the owner last: `nome_do_cliente`.
        words = [own[-1], *own[:-1]]
    if words[-3:] in (["request", "client", "host"], ["req", "client", "host"]):
        return IP
    for length in range(min(len(words), 3), 0, -1):
        ending = "".join(words[-length:])
        owner = words[-length - 1] if len(words) > length else ""
        kind = _FIELDS.get(ending) or (_FIELDS_OF_PEOPLE.get(ending) if owner in _PEOPLE else None)
        if kind:
            return (
                kind if owner not in _THINGS and NOT_THE_VALUE.isdisjoint(own[:-length]) else None
            )
    return None


def find_personal(text: str) -> list[Found]:
    """The personal values in the literal text of a cache key, also where they are encoded."""
    return apart(find_in_any_encoding(text, find_plainly_written))


def apart(found: Iterable[Found]) -> list[Found]:
    """In order. Of values that overlap, the first and longest stays."""
    kept: list[Found] = []
    for value in sorted(found, key=lambda value: (value.start, -value.end, value.kind)):
        if not kept or value.start >= kept[-1].end:
            kept.append(value)
    return kept


Finder = Callable[[str], Iterable[Found]]
_ESCAPE = r"(?:%[0-9A-Fa-f]{2})++|\\{1,4}+(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[nrt/\"'])"
_BASE64_STARTS = 6  # How many labels, as in `desk-user-`, may stand ahead of base64 in one word.


def find_in_any_encoding(text: str, find: Finder) -> Iterator[Found]:
    """What `find` finds in the text as it is, with its escapes undone, and inside base64."""
    yield from find(text)
    yield from _find_in_base64(text, find)
    # A form writes its spaces as `+`.
    for written in {text, re.sub(r"(?<=\S)\+", " ", text)}:
        plain, origins = _unescaped(written)
        if plain == text:
            continue
        for found in (*find(plain), *_find_in_base64(plain, find)):
            yield Found(found.kind, origins[found.start], origins[found.end])


def _unescaped(text: str) -> tuple[str, Sequence[int]]:
    """The text without URL or string escapes, and where each of its characters was written."""
    pieces: list[str] = []
    origins: list[int] = []
    at = 0
    for escape in re.finditer(_ESCAPE, text):
        pieces.append(text[at : escape.start()])
        origins += range(at, escape.start())
        at, code = escape.start(), escape[0].lstrip("\\")
        if code[0] == "%":
            for char in bytes.fromhex(code.replace("%", "")).decode(errors="surrogateescape"):
                pieces.append(char)
                origins.append(at)
                at += 3 * len(char.encode(errors="surrogateescape"))
        else:
            pieces.append(chr(int(code[1:], 16)) if code[1:] else "\n" if code in "nrt" else code)
            origins.append(at)
        at = escape.end()
    rest = range(at, len(text) + 1)
    return "".join(pieces) + text[at:], [*origins, *rest] if origins else rest


def _find_in_base64(text: str, find: Finder) -> Iterator[Found]:
    for word in re.finditer(r"[A-Za-z0-9+/_-]{11,}+={0,2}", text):
        # The separators of a key are also digits of base64.
        pieces = [piece.span() for piece in re.finditer(r"[^/_-]+", word[0])]
        tails = [(start, len(word[0])) for start, _ in pieces[:_BASE64_STARTS]]
        for start, end in sorted({*tails, *pieces}):
            if end - start >= 11 and (decoded := _decoded_base64(word[0][start:end])):
                for found in apart(find(decoded))[:1]:
                    yield Found(found.kind, word.start() + start, word.start() + end)


def _decoded_base64(word: str) -> str | None:
    from base64 import urlsafe_b64decode

    try:
        decoded = urlsafe_b64decode(word.rstrip("=") + "==").decode().strip()
    except ValueError:
        return None
    return decoded if decoded.isprintable() else None


def _digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)


def _is_phone(found: re.Match[str]) -> bool:
    digits = _digits(found["value"])
    is_date = re.match(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d", digits)
    is_epoch = digits.startswith("1") and len(digits) in (10, 13)
    return not is_epoch and (found["value"].startswith("+") or not is_date)


def _is_card(found: re.Match[str]) -> bool:
    digits = _digits(found["value"])
    doubled = [sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2]]
    passes_luhn = (sum(doubled) + sum(map(int, digits[::-2]))) % 10 == 0
    return passes_luhn and bool(
        re.fullmatch(r"3[47]\d{13}|(?:4\d|5[0-5]|2[2-7]|6\d)\d{14}", digits)
    )


def _is_cpf(found: re.Match[str]) -> bool:
    digits = [int(digit) for digit in _digits(found["value"])]
    return len(set(digits)) > 1 and all(
        sum(d * (count + 1 - i) for i, d in enumerate(digits[:count])) * 10 % 11 % 10
        == digits[count]
        for count in (9, 10)
    )


def _is_ipv4(found: re.Match[str]) -> bool:
    octets = [int(octet) for octet in found["value"].split(".")]
    if max(octets) > 255 or octets[0] in (0, 127, 255):
        return False
    label = name_words(found.string[max(found.start() - 16, 0) : found.start()])[-1:]
    if label in (["ip"], ["ipv"], ["addr"]):
        return True
    # Four small numbers are more often a version.
    is_version = label in (["v"], ["version"], ["versao"], ["build"], ["release"])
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


def find_plainly_written(text: str) -> Iterator[Found]:
    for kind, pattern, is_valid in _SHAPES:
        for found in re.finditer(pattern, text):
            if is_valid is None or is_valid(found):
                yield Found(kind, *found.span("value"))
