"""Input that is built to exhaust a parser or an evaluator, checked under caps on memory and CPU."""

import json
import resource
import subprocess
import sys

import pytest

MEMORY = 2 * 2**30  # Of address space, which includes the large stack that libcst runs on.
CPU_SECONDS = 60  # It ends a hang. No test comes near it.
NEWER_SYNTAX = "try:\n    pass\nexcept KeyError, OSError:\n    pass\n"
# The fault in this call shows that the file was read to its end.
SEND = """
def ask(question):
    return client.responses.create(
        model="gpt-5.6-sol", instructions=build(question), input=question,
        prompt_cache_retention="24h",
    )
"""
FOUND = [("deprecated-retention", "app.py")]


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def check():
    command = [sys.executable, "-m", "prefixlint", "check"]
    options = ["--format=json", "--select=deprecated-retention"]
    done = subprocess.run([*command, *options], capture_output=True, preexec_fn=cap)
    assert (done.returncode, done.stderr.decode()) == (1, "")
    return [
        (f["rule"], f["message"].partition(": ")[2] if f["severity"] == "error" else f["path"])
        for f in json.loads(done.stdout)["findings"]
    ]


def building(*lines):
    return "def build(question):\n" + "".join(f"    {line}\n" for line in lines) + SEND


def branch(number):
    return f"if flags.get({number}): prompt += 'Rule {number}. '"


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(building("return (" + "'Be brief. ' " * 2000 + ")"), id="adjacent strings"),
        pytest.param(
            NEWER_SYNTAX + building("return (" + "f'{TONE} ' " * 2000 + ")"),
            id="adjacent f-strings",
        ),
        pytest.param(
            building("prompt = ''", *map(branch, range(200)), "return prompt"), id="branches"
        ),
        pytest.param(
            building("prompt = 'ab'", *["prompt = prompt + prompt"] * 80, "return prompt"),
            id="doubled string",
        ),
        pytest.param(
            building(
                "prompt = f'{TONE}.'", *["prompt = f'{prompt}{prompt}'"] * 80, "return prompt"
            ),
            id="doubled f-string",
        ),
        pytest.param(
            building("rows = ['ab']", *["rows = rows + rows"] * 80, "return ''.join(rows)"),
            id="doubled list",
        ),
        pytest.param(
            building("rows = ['ab']", *["rows = [rows, rows]"] * 80, "return json.dumps(rows)"),
            id="doubled tree",
        ),
        pytest.param(
            building(
                "prompt = 'aa'", *["prompt = prompt.replace('a', 'aa')"] * 80, "return prompt"
            ),
            id="doubled by replace",
        ),
        pytest.param(building("return 'ab' * 10**12"), id="repeated string"),
        pytest.param(building("return ''.join(['ab'] * 10**12)"), id="repeated list"),
        pytest.param(building("return str(9**9**9**9) + str(1 << 10**12)"), id="huge number"),
        pytest.param(
            building("return f'{1:999999999999}' + '%999999999999d' % 1 + 'a'.ljust(10**12)"),
            id="huge width",
        ),
        pytest.param(building("return '{:>999999999999}'.format('a')"), id="huge format width"),
        pytest.param(building("return ''.join('a' for _ in range(10**12))"), id="huge range"),
        pytest.param(
            building("return 'a' if re.match('(a+)+$', 'a' * 60 + 'b') else 'b'"),
            id="backtracking pattern",
        ),
        pytest.param(
            "def other(q):\n    return 'Prompt. ' + build(q) + build(q)\n"
            + building("return 'Prompt. ' + other(question) + other(question)"),
            id="mutual recursion",
        ),
    ],
)
def test_code_that_explodes_is_still_checked(project, code):
    project.write({"app.py": "import json, re\n" + code})
    assert check() == FOUND


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("app.py", "prompt = " + "[" * 5000 + "]" * 5000, "brackets are nested more than 200 deep"),
        pytest.param(
            "app.py",
            NEWER_SYNTAX + "prompt = " + " + ".join(["'a'"] * 20_000),
            "this statement chains more than 3,000 operations",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="the host reads this"),
        ),
        (
            "request.json",
            '{"model": "gpt-5.4", "input": ' + "[" * 5000 + "]" * 5000 + "}",
            "JSON nested more than 200 levels deep",
        ),
    ],
    ids=["brackets", "sum", "JSON brackets"],
)
def test_syntax_past_a_limit_is_reported(project, name, text, cause):
    project.write({name: text})
    assert check() == [("unreadable-file", cause)]


def test_import_cycles(project):
    project.write(
        {
            "app.py": "from one import PROMPT, Base\n" + building("return PROMPT + Base().text"),
            "one.py": "from two import *\nfrom two import PROMPT, Other\nclass Base(Other): ...",
            "two.py": "from one import *\nfrom one import PROMPT, Base\nclass Other(Base): ...",
        }
    )
    assert check() == FOUND


@pytest.mark.parametrize(
    "link", ["{%% include '%s' %%}" * 8, "{%% extends '%s' %%}", "{%% import '%s' as other %%}"]
)
def test_templates_that_include_each_other(project, link):
    link = link.replace("%%", "%")
    project.write(
        {
            "app.py": "import jinja2\n"
            "templates = jinja2.Environment(loader=jinja2.FileSystemLoader('.'))\n"
            + building("return templates.get_template('one.j2').render()"),
            "one.j2": link.replace("%s", "two.j2") + "Be brief.",
            "two.j2": link.replace("%s", "one.j2") + "Be kind.",
        }
    )
    assert check() == FOUND


def test_symlink_loops(project):
    project.write({"app.py": building("return open('one.txt').read()")})
    links = {"one.txt": "two.txt", "two.txt": "one.txt", "self.py": "self.py", "again": "."}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    assert check() == FOUND


def test_an_oversized_file_is_reported(project):
    project.write({"log.jsonl": '{"model": "gpt-5.4", "input": "Hello"}\n'})
    with (project.root / "log.jsonl").open("r+b") as file:
        file.truncate(65 * 2**20)
    assert check() == [("unreadable-file", "it is larger than 64 MB")]
