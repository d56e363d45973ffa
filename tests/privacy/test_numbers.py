import subprocess
import sys

import pytest

from prefixlint.model.masking import mask
from prefixlint.model.personal import find_personal


@pytest.mark.parametrize(
    ("label", "value", "kind"),
    [
        ("", "GB82WEST12345698765432", "a bank account number"),
        ("", "DE89 3704 0044 0532 0130 00", "a bank account number"),
        ("", "RCCMNL83S18D969H", "a national id"),
        ("", "BOXW310820HNERXN09", "a national id"),
        ("", "360426199101010071", "a national id"),
        ("dni-", "54362315K", "a national id"),
        ("PESEL=", "44051401359", "a national id"),
        ("aadhaar:", "2341 2341 2346", "a national id"),
        ("bsn_", "111222333", "a national id"),
    ],
)
def test_numbers_count_only_with_the_right_check_digit(label, value, kind):
    key = f"desk:{label}{value}"
    assert [(f.kind, key[f.start : f.end]) for f in find_personal(key)] == [(kind, value)]
    assert find_personal(key[:-1] + ("4" if value[-1].isdigit() else "B")) == []


def test_a_number_of_no_country_is_no_phone():
    assert find_personal("build+9991234567890") == []


@pytest.mark.parametrize(
    "phone",
    [
        *("07700 900123", "415 555 0134", "020 7946 0958", "06 12 34 56 78", "030 901820"),
        *("612 34 56 78", "98765 43210", "+45 32123456", "+354 611 1234", "(02) 9374 4000"),
    ],
)
def test_phones_as_each_country_writes_them_are_masked(phone):
    assert mask(f"Call {phone}.") == f"Call {'*' * len(phone)}."


@pytest.mark.parametrize(
    "text",
    ["2026-12-31 09:14", "31.12.2026 10", "1760000000", "3.14159265358", "1 2 3 4 5 6 7 8 9 10"],
)
def test_other_numbers_stay(text):
    assert mask(f"See {text} here") == f"See {text} here"


def test_the_libraries_are_loaded_only_for_a_candidate():
    code = """import sys
from prefixlint.model.masking import mask
mask("gpt-5.6-sol at 2026-12-31T09:14:00, max_tokens=1024, 1760000000")
print({"phonenumbers", "stdnum"} & set(sys.modules))"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout == "set()\n"
