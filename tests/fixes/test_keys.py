import hashlib
import json

import pytest

RULE = "pii-in-cache-key"
EMAIL = "ana.lima@fastmail.com"
CALL = 'client.responses.create(model="gpt-5.4", input="Hi", prompt_cache_key=%s)'
APP = f"def ask(email):\n    {CALL}\n"
HASHED = "hashlib.sha256(str(email).encode()).hexdigest() if email else None"


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("written", "hashed", "text"),
    [
        ("email.lower()", "str(email.lower())", EMAIL),
        ('f"desk:{email}"', 'f"desk:{email}"', f"desk:{EMAIL}"),
        ('"desk:" + email', '("desk:" + email)', f"desk:{EMAIL}"),
        ('f"{email}:{email.upper()}"', 'f"{email}:{email.upper()}"', f"{EMAIL}:{EMAIL.upper()}"),
    ],
)
def test_the_whole_key_is_hashed(fixer, written, hashed, text):
    fixer.write(APP % written).fixes(RULE, unsafe=True)
    fixed = APP % f"hashlib.sha256({hashed}.encode()).hexdigest()"
    assert fixer.text() == f"import hashlib\n\n{fixed}"
    assert fixer.sent(f"ask('{EMAIL}')")["prompt_cache_key"] == digest(text)


def test_a_literal_gets_the_same_digest_in_python_and_json(fixer):
    body = '{"model": "gpt-5.4", "input": "Hi", "prompt_cache_key": "%s"}'
    fixer.project.write({"r.json": body % EMAIL})
    fixer.write(APP % f'"{EMAIL}"').fixes(RULE, unsafe=True)
    assert fixer.text() == APP % json.dumps(digest(EMAIL))
    assert fixer.text("r.json") == body % digest(EMAIL)


@pytest.mark.parametrize(
    ("head", "fixed"),
    [
        ("", "import hashlib\n\n\n"),
        ("#!/usr/bin/env python\n", "#!/usr/bin/env python\nimport hashlib\n\n\n"),
        ('"""Doc."""\n\n# About ask.\n', '"""Doc."""\n\nimport hashlib\n\n\n# About ask.\n'),
        (
            "from __future__ import annotations\nimport os\n",
            "from __future__ import annotations\nimport hashlib\nimport os\n",
        ),
        ("import abc  # Why.\nimport os\n", "import abc  # Why.\nimport hashlib\nimport os\n"),
        ("import hashlib\n", "import hashlib\n"),
    ],
)
def test_the_import_is_added_once_in_its_place(fixer, head, fixed):
    def two(key):
        return APP % key + (APP % key).replace("ask", "other")

    fixer.project.write({"m.py": (head + two("email")).encode()})
    fixer.fixes(RULE, unsafe=True)
    assert fixer.text("m.py") == fixed + two(HASHED)


def test_no_key_stays_no_key(fixer):
    fixer.write(APP % 'f"desk:{email}" if email else None').fixes(RULE, unsafe=True)
    assert fixer.sent("ask('')")["prompt_cache_key"] is None
    assert fixer.sent(f"ask('{EMAIL}')")["prompt_cache_key"] == digest(f"desk:{EMAIL}")


@pytest.mark.parametrize(
    ("parameter", "key", "given"),
    [
        ("email", "email", "%r"),
        ("email: str | None", "email", "%r"),
        ("user", 'user["email"]', "{'email': %r}"),
        ("user", "user.email", "type('User', (), {'email': %r})"),
    ],
)
def test_those_without_an_address_share_no_digest(fixer, parameter, key, given):
    fixer.write(APP.replace("email", parameter) % key).fixes(RULE, unsafe=True)
    assert fixer.sent(f"ask({given % None})")["prompt_cache_key"] is None
    assert fixer.sent(f"ask({given % EMAIL})")["prompt_cache_key"] == digest(EMAIL)


def test_a_helpers_other_callers_keep_their_keys(fixer):
    app = f"""
def send(key):
    {CALL % "key"}
def ask(email):
    send(key=f"desk:{{email}}")
def other():
    send(key="desk")
"""
    fixer.write(app).fixes(RULE, unsafe=True)
    assert fixer.sent("other()")["prompt_cache_key"] == "desk"
    assert fixer.sent(f"ask('{EMAIL}')")["prompt_cache_key"] == digest(f"desk:{EMAIL}")


@pytest.mark.parametrize(
    "sample",
    [
        "hashlib = 1\n" + APP % "email",
        APP % "email or None",
        APP.replace("(email)", "(user)") % 'user.get("email")',
        APP.replace("(email)", "(user)") % 'getattr(user, "email", None)',
    ],
)
def test_no_hash_is_written_that_could_be_wrong(fixer, sample):
    fixer.write(sample).declines(RULE)
