"""The credentials here are made up at run time, so that secret scanners find none in the file."""

import random
import string

import pytest

from prefixlint.model.masking import mask
from prefixlint.model.secrets import find_secrets, secret_field


def noise(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


def private_key(body, line_end="\n"):
    label = "RSA PRIVATE" + " KEY-----"
    return line_end.join([f"-----BEGIN {label}", *body, f"-----END {label}"])


def found(text):
    return [(kind, text[start:end]) for kind, start, end in find_secrets(text)]


@pytest.mark.parametrize(
    ("kind", "secret"),
    [
        ("an API key", "sk-" + noise(48)),
        ("an API key", "sk-" + noise(32, "0123456789abcdef")),
        ("an API key", "sk-proj-" + noise(70) + "_-" + noise(80)),
        ("an API key", "sk-ant-api03-" + noise(95)),
        ("an API key", "AIza" + noise(35)),
        ("an API key", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
        ("an API key", "sk_live_" + noise(24)),
        ("an access token", "ghp_" + noise(36)),
        ("an access token", "xoxb-" + "7391046285-" * 2 + noise(24)),
        ("a private key", private_key([noise(64), noise(63), "Zw=="])),
        ("a private key", private_key([noise(64), noise(63)], "\\n")),
    ],
    ids=lambda value: value[:7],
)
def test_real_credentials(kind, secret):
    assert found(f"Use {secret}, always.") == [(kind, secret)]
    assert mask(f"Use {secret}, always.").replace("\n", "*") == f"Use {'*' * len(secret)}, always."


def test_a_password_in_a_url():
    assert found(f"postgres://app:{noise(14)}7@db.internal/a") == [("a password", noise(14) + "7")]


@pytest.mark.parametrize(
    "text",
    [
        "sk-...",
        "sk-" + "x" * 48,
        "sk-proj-" + "your-key-goes-here-" * 3,
        "sk-" + "1234567890abcdef" * 3,
        "sk-learn-is-a-library-for-machine-learning-in-Python-3",
        "task-" + noise(48),
        "AKIA" + "QWRTZPSD7" + "EXAMPLE",
        private_key(["..."]),
        private_key(["A" * 64]),
        "postgres://user:" + "password123@db.internal",
        "postgres://app:{password}@db.internal https://a.org:8080/b@c",
        f"postgres://app:{noise(14)}7@localhost",
    ],
    ids=lambda value: value[:12],
)
def test_samples(text):
    assert found(text) == []


FIELDS = {
    "an API key": "api_key OPENAI_API_KEY self.apiKey x-api-key AWS_SECRET_ACCESS_KEY chave_da_api",
    "an access token": "access_token GITHUB_TOKEN settings.bot_token",
    "a password": "db.password senha SMTP_PASSWORD senha_do_banco",
    "a private key": "private_key",
    "a secret": "client_secret",
    None: """max_tokens token cache_key password_policy api_key_name has_password secret_word key
        secret hashed_password masked_api_key api_key_env eos_token public_key reset_password _
        CredentialType.PASSWORD""",
}


@pytest.mark.parametrize("kind", FIELDS)
def test_fields(kind):
    names = FIELDS[kind].split()
    assert {name: secret_field(name) for name in names} == dict.fromkeys(names, kind)
