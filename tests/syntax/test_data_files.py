import tomllib
from pathlib import Path

import pytest
import yaml

from prefixlint.model.source import Source, UnreadableError
from prefixlint.model.values import Fields, plain, string
from prefixlint.readers.syntax.toml_values import read_toml
from prefixlint.readers.syntax.yaml_values import read_yaml

YAML = """\
# é😀
base: &base {model: gpt, tries: 0x10, warm: yes, stop: ~, heat: .5}
other: &other {model: other, top: 1}
agent:
  tries: 2
  <<: [*base, *other]
  "system": &system !!str |
    Olá 😀
      Today is {date}.

  steps:
    - plain {a}
      goes {b}
    - 'it''s {c}'
    - "é\\t{d}"
    - >-
      folded
      {e}
    - *system
"""

TOML = '''\
# é😀 [not] = "a table"
title = "é\\t{a}"  # why
a . "b.c".'d' = 'C:\\{b}'
numbers = [ 1, 2.5, [true], # ]
  { e = "{c}.", f.g = "" }, ]

[[agent]]
system = """
Olá "😀" \\
   {d}"""""
[[agent]]
[agent.prompt]
text = \'\'\'
[x]
{e}\'\'\'
[[agent.tool]]
name = "{f}."
'''


def source(text):
    return Source(Path("prompts"), text)


def at(value, *path):
    for step in path:
        value = value.entries[step] if isinstance(value, Fields) else value.items[step]
    return value


def hole_in(value):
    start = string(value).index("{")
    span = value.place.within(start, string(value).index("}") + 1).span()
    return span.text, *span.first


def refusal(read, text):
    with pytest.raises(UnreadableError) as caught:
        read(source(text))
    return caught.value.cause, *caught.value.span.first


@pytest.fixture(params=["libyaml", "pure Python"])
def either_loader(request, monkeypatch):
    if request.param == "pure Python":
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)


def test_yaml_data_is_what_pyyaml_loads(either_loader):
    assert plain(read_yaml(source(YAML))) == yaml.safe_load(YAML)


def test_yaml_places(either_loader):
    agent = at(read_yaml(source(YAML)), "agent")
    assert at(agent, "system").place.span().text == "|\n    Olá 😀\n      Today is {date}."
    assert (agent.keys["system"].text, agent.keys["model"].first) == ('"system"', (2, 14))
    assert list(map(hole_in, at(agent, "steps").items)) == [
        ("{a}", 12, 13),
        ("{c}", 14, 14),
        ("{d}", 15, 11),
        ("{e}", 18, 7),
        ("{date}", 9, 16),
    ]


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("", None),
        ("a\n---\nb: 1", ["a", {"b": 1}]),
        ("on: 2026-10-14\n1: !!int many\n[a]: b", {"on": "2026-10-14", "1": "many"}),
        ("!!python/object/apply:builtins.len [!include a]", ["a"]),
    ],
)
def test_yaml_builds_no_objects(text, data):
    assert plain(read_yaml(source(text))) == data


def test_yaml_that_cannot_be_read(either_loader):
    assert refusal(read_yaml, "é: 1\nb: c: d")[1:] == (2, 5)
    assert refusal(read_yaml, "a: *b")[1:] == (1, 4)
    assert refusal(read_yaml, "é: \0") == ("invalid YAML: special characters are not allowed", 1, 4)
    assert refusal(read_yaml, "a: &a [*a]") == ("an alias refers to a value that contains it", 1, 8)
    assert refusal(read_yaml, "- " * 50_000) == ("it is nested more than 100 levels deep", 1, 201)


def test_aliases_are_bounded():
    def aliases(levels, width):
        lines = (f"- &a{n + 1} [{f'*a{n},' * width}]" for n in range(levels))
        return "\n".join(["- &a0 x", *lines])

    cause = "its aliases expand to more than 1,000,000 values"
    assert refusal(read_yaml, aliases(30, 10))[:2] == (cause, 7)
    assert refusal(read_yaml, aliases(500, 1))[:2] == (
        "it is nested more than 100 levels deep",
        101,
    )


def test_toml_data_is_what_tomllib_loads():
    assert plain(read_toml(source(TOML))) == tomllib.loads(TOML)
    assert plain(read_toml(source("a = 2026-10-14 08:00:00 # b"))) == {"a": "2026-10-14 08:00:00"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (["title"], ("{a}", 2, 13)),
        (["a", "b.c", "d"], ("{b}", 3, 21)),
        (["numbers", 3, "e"], ("{c}", 5, 10)),
        (["agent", 0, "system"], ("{d}", 10, 4)),
        (["agent", 1, "prompt", "text"], ("{e}", 15, 1)),
        (["agent", 1, "tool", 0, "name"], ("{f}", 17, 9)),
    ],
)
def test_toml_places(path, expected):
    assert hole_in(at(read_toml(source(TOML)), *path)) == expected


def test_toml_keys_and_tables_have_places():
    root = read_toml(source(TOML))
    assert at(root, "a").keys["b.c"].text == '"b.c"'
    assert [table.place.first for table in at(root, "agent").items] == [(7, 1), (11, 1)]


def test_toml_that_cannot_be_read():
    too_deep = "it is nested more than 100 levels deep"
    assert refusal(read_toml, "a = 1\nb = ?") == ("invalid TOML: Invalid value", 2, 5)
    assert refusal(read_toml, 'a = """b') == ("invalid TOML: Unterminated string", 1, 9)
    assert refusal(read_toml, "a = " + "[" * 5000 + "]" * 5000)[0] == too_deep
    assert refusal(read_toml, "a." * 200 + "a = 1") == (too_deep, 1, 201)
