"""Phone, card, account and national numbers, judged by phonenumbers and python-stdnum.

Both are slow to import, so each is loaded only once a pattern has found a candidate.
"""

import re
from collections.abc import Iterator
from importlib import import_module

# The word that labels a national id, and the module of python-stdnum that checks it.
LABELLED_IDS = {
    "aadhaar": "in_.aadhaar",
    "bsn": "nl.bsn",
    "dni": "es.dni",
    "nie": "es.nie",
    "nif": "pt.nif",
    "nir": "fr.nir",
    "personnummer": "se.personnummer",
    "pesel": "pl.pesel",
    "rut": "cl.rut",
    "sin": "ca.sin",
}
# A number without a country code is tried in each of these.
_REGIONS = ("US", "BR", "GB", "DE", "FR", "ES", "IT", "PT", "NL", "MX", "IN", "CN", "JP", "AU")
_GROUPED_DIGITS = r"(?<![\w.:/+-])[+(]{0,2}\d(?:[ .()-]{0,3}+\d){6,14}+(?![\w:/]|[.-]\d)"
_DATE = r"(?:19|20)\d\d([.-])\d\d?\1\d|\d\d?([.-])\d\d?\2(?:19|20)\d\d"
_SHORTEST_NATIONAL = 9  # Digits.


def is_valid(scheme: str, number: str) -> bool:
    """`scheme` names a module of python-stdnum, such as `br.cpf`."""
    return bool(import_module(f"stdnum.{scheme}").is_valid(number))


def is_possible_phone(international: str) -> bool:
    """Whether its country exists and has numbers of this length."""
    from phonenumbers import is_possible_number_string

    return is_possible_number_string(international, "ZZ")


def is_mobile_phone(international: str) -> bool:
    """False too where a country's mobile and fixed lines look alike."""
    from phonenumbers import PhoneNumberType, number_type, parse

    if not is_possible_phone(international):
        return False
    return number_type(parse(international)) == PhoneNumberType.MOBILE


def find_possible_phones(text: str) -> Iterator[tuple[int, int]]:
    """With a country code, or grouped as some country writes its own numbers."""
    for found in re.finditer(_GROUPED_DIGITS, text):
        written = found[0]
        if is_possible_phone(written) if "+" in written else _is_national_phone(written):
            yield found.span()


def _is_national_phone(written: str) -> bool:
    is_plain_number = re.fullmatch(r"[1-9]\d*(?:\.\d+)?", written)
    if is_plain_number or re.match(_DATE, written):
        return False
    if sum(map(str.isdigit, written)) < _SHORTEST_NATIONAL:
        return False
    from phonenumbers import Leniency, PhoneNumberMatcher, is_possible_number_string

    if re.match(r"\(?0[1-9]", written):  # A trunk prefix, which no quantity starts with.
        return any(is_possible_number_string(written, region) for region in _REGIONS)
    return any(
        PhoneNumberMatcher(written, region, leniency=Leniency.STRICT_GROUPING).has_next()
        for region in _REGIONS
    )
