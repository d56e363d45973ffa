import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prefixlint.model.masking import mask


def check(marked, private=()):
    """What stands between « and » must be hidden, and nothing else."""
    expected = re.sub("«(.*?)»", lambda hidden: "*" * len(hidden[1]), marked)
    assert mask(re.sub("[«»]", "", marked), private) == expected


@pytest.mark.parametrize(
    "marked",
    [
        'key = "desk:«ana@example.com»:«+55 11 95555-0142»"  # «Maria Silva»',
        r'"«ana\u0040example.com» «Jo\u00e3o Silva»\n«415-555-0142»"',
        "?u=«ana%40example.com»&b=«YW5hQGV4YW1wbGUuY29t»",
        "«ana@mail.internal» «529.982.247-26»",
        'connect(password="«open sesame»", user="app")',
        'API_KEY: str | None = "«a»"',
        """{"first_name": "«Xiu»", "name": "search", 'senha': '«a\\'b»'}""",
        r'"{\"password\": \"«open sesame»\"}"',
        'env["DB_PASSWORD"] = os.getenv("DB_PASSWORD", "«sesame»")',
        'if user.email == f"{name}«@corp»":',
        'token = "«cut off by the end of the li»',
        'API_KEYS: list[str] = ["«one»", "«two»"]; stop_tokens = ["end"]',
        'PASSWORDS = {"db": "«one»", "mail": "«two»"}',
        "DB_PASSWORD=«ses4me!» and more",
        "Use «sk-" + "your-key-here» or redis://:«pw»@cache",
        "Authorization: Bearer «a1b2c3d4e5f6g7»",
        "«" + "kQ7vXb2LmZ9pRt4W" * 4 + "»",
    ],
)
def test_private_values_are_hidden(marked):
    check(marked)


@pytest.mark.parametrize(
    "text",
    [
        'client = OpenAI(api_key=os.environ["OPENAI_API_KEY"], max_tokens=4096)',
        "def login(email: str, password: str | None = None): send(email=email, phone=user.phone)",
        'prompt_cache_key=f"desk:{user.email}", fields=["email", "phone"]',
        'email = f"{name}"; c = a @ b.weights; hf_tokenizer = x[2000::2]',
        '@app.route("/a")  # gpt-5.4, 2026-10-14T08:30:00.123Z, 1760000000, ~1,500 tokens, 1.2.3',
        "550e8400-e29b-41d4-a716-446655440000 " + "9f86d081884c7d65" * 4,
        "src/company/AbstractPromptTemplateFactoryProvider/Implementation.py",
        "class StreamingUpdateInteractiveCardRequestHeadersV2: pass",
        'headers = {"Authorization": f"Bearer {key}"}',
        "`email` holds an email address: hash it",
    ],
)
def test_ordinary_text_stays(text):
    assert mask(text) == text


def test_listed_values_are_hidden_however_they_are_written():
    check(r"«Zé (x)» «ZÉ (X)» «Z\u00e9 (x)» «Z%C3%A9%20(x)» Zé", ["Zé (x)", ""])
    check("«second line» third", ["first line\nsecond line"])


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [*"\\\"'=%\n +é\ud800", "%C3", "%A9", "\\u00e9", "\\ud83d", "a@b.co", "password", "٣٣٣"]
        )
    ).map("".join)
)
def test_every_character_stays_or_becomes_a_star(text):
    pairs = zip(text, mask(text, ["é"]), strict=True)
    assert all(shown == char or (shown == "*" and char != "\n") for char, shown in pairs)


@pytest.mark.parametrize("unit", ["a", "1", "a.", "a@", "\\", "%41", "sk-", "://a:", 'a="', "A-"])
def test_repetitive_text(unit):
    assert len(mask(unit * 5_000)) == len(unit) * 5_000
