import pytest

from support import LONG


def kept(text, retention="24h"):
    request = {"model": "gpt-5.4", "instructions": text, "input": "Hi"}
    return request | ({"prompt_cache_retention": retention} if retention else {})


@pytest.mark.parametrize(
    "value",
    [
        "wren.quill@gmail.com",
        "maria.silva@harbour.org",
        "4539 1488 0343 6467",
        "529.982.247-25",
        "+55 11 98730-4162",
    ],
)
def test_a_real_literal(project, value):
    project.write({"a.json": kept(f"The caller has {value}. {LONG}")})
    assert project.brief() == ["a.json:3 note[pii-in-prefix]"]
    assert value not in project.run("check").output


@pytest.mark.parametrize(
    "value",
    [
        *("help@harbour.org", "john.doe@gmail.com", "maria.silva@example.com", "Maria da Silva"),
        *("4242 4242 4242 4242", "4111111111111111", "123-45-6789", "+44 20 7946 0958"),
        "221B Baker Street",
    ],
)
def test_samples_and_a_company_s_contacts(project, value):
    assert project.write({"a.json": kept(f"Such as {value}. {LONG}")}).brief() == []


@pytest.mark.parametrize(("rest", "retention"), [(LONG, None), (LONG, "in_memory"), ("", "24h")])
def test_what_is_not_kept_long(project, rest, retention):
    assert project.write({"a.json": kept(f"529.982.247-25 {rest}", retention)}).brief() == []


def test_only_what_is_ahead_of_the_long_lived_breakpoint(project):
    code = """
    def ask(customer, question):
        hour = {"type": "ephemeral", "ttl": "1h"}
        system = [
            {"type": "text", "text": "@LONG@", "cache_control": hour},
            {"type": "text", "text": customer.email, "cache_control": hour},  # note[pii-in-prefix]
            {"type": "text", "text": customer.phone, "cache_control": {"type": "ephemeral"}},
        ]
        turns = [{"role": "user", "content": question}]
        client.messages.create(model="claude-sonnet-4-5", system=system, messages=turns)
    """
    project.write({"app.py": code})
    assert project.brief("--select", "pii-in-prefix") == project.expected()
