"""A program of several files, with other versions of each file to edit it into."""

_STAMPS = """
    import datetime, uuid

    def stamp():
        return {}
"""
_HOSTED = """
    from openai import OpenAI
    from desk.base import Voice

    class Hosted(Voice):
        def say(self, lead, rest):
            return OpenAI().responses.create(model={!r}, instructions={}, input=rest)
"""
_WEB = """
    from desk.base import Voice
    from desk.texts import opening

    def serve(voice: Voice, question):
        return voice.{}(opening(), question)
"""
_TEXTS = """
    from pathlib import Path
    from desk.stamps import stamp

    def opening():
        return (Path(__file__).parent / {!r}).read_text().format(mark=stamp())
"""
_LETTERS = """
    import time
    from jinja2 import Environment, FileSystemLoader
    from openai import OpenAI

    pages = Environment(loader=FileSystemLoader("pages"))

    def write(question):
        text = pages.get_template("letter.j2").render(now={})
        return OpenAI().responses.create(model="gpt-5.4", instructions=text, input=question)
"""
_NIGHTLY = """
    from openai import OpenAI

    def digest(options, news):
        OpenAI().responses.create(model=options.engine, input=news, prompt_cache_retention={!r})
"""
_AUDIT = """
    from openai import OpenAI
    from tags import tag

    def audit(entry):
        OpenAI().responses.create(model="gpt-5.4", input=entry, prompt_cache_key=tag()){}
"""
_TAGS = "import uuid\n\ndef tag():\n    return {}\n"
_BASE = "class Voice:\n    def say(self, lead, rest):\n        raise NotImplementedError\n"
_LOCAL = """
    import anthropic
    from desk.base import Voice

    class Other(Voice):
        def say(self, lead, rest):
            turns = [{{"role": "user", "content": rest}}]
            anthropic.Anthropic().messages.create(model={!r}, system=lead, messages=turns)
"""

# The first version is the one to start from. None stands for no file.
VERSIONS = {
    "desk/__init__.py": ["", None],
    "desk/stamps.py": [
        *map(_STAMPS.format, ["uuid.uuid4()", "'north'", "datetime.date.today()", "("]),
        None,
    ],
    "desk/base.py": [_BASE, f"# Moved down.\n\n{_BASE}", None],
    "desk/hosted.py": [
        _HOSTED.format("gpt-5.4", "lead"),
        _HOSTED.format("gpt-6.2-sol", "lead"),
        _HOSTED.format("gpt-5.4", "'Be brief.'"),
        None,
    ],
    "desk/other.py": [None, _LOCAL.format("claude-sonnet-4-6"), _LOCAL.format("claude-haiku-4-5")],
    "desk/web.py": [_WEB.format("say"), _WEB.format("print"), None],
    "desk/texts.py": [_TEXTS.format("opening.txt"), _TEXTS.format("opening.prompt-v2"), None],
    "desk/opening.txt": ["Ref {mark}. @LONG@", "@LONG@ Ref {mark}.", "Hello.\n{mark} @LONG@", None],
    "desk/opening.prompt-v2": [None, "Case {mark}. @LONG@", "@LONG@"],
    "letters.py": [_LETTERS.format("time.time()"), _LETTERS.format("'noon'"), None],
    "pages/letter.j2": ['{% include "head.j2" %} @LONG@', "@LONG@ {{ now }}", "{% if", None],
    "pages/head.j2": ["Written at {{ now }}.", "Dear passenger,", None],
    "nightly.py": [_NIGHTLY.format("24h"), _NIGHTLY.format("in_memory"), None],
    "settings.yaml": ["default_model: gpt-5.6-sol\n", "default_model: gpt-5.4\n", None],
    "audit.py": [_AUDIT.format(""), _AUDIT.format("  # prefixlint: ignore"), None],
    "tags.py": [_TAGS.format("uuid.uuid4().hex"), _TAGS.format("'audit'"), None],
    "tags/__init__.py": [None, _TAGS.format("'wren@example.org'")],
    "fares.py": ["def total(fares):\n    return sum(fares)\n", "FARES = {}\n", None],
    "pyproject.toml": [
        "",
        '[tool.prefixlint]\nmodel = "gpt-5.6-sol"\n',
        '[tool.prefixlint]\nexclude = ["tags.py", "desk/hosted.py"]\n',
        '[tool.prefixlint]\nignore = ["variable-before-stable"]\n',
    ],
    ".gitignore": [None, "desk/stamps.py\n", "pages/\n"],
}
FILES = {name: versions[0] for name, versions in VERSIONS.items() if versions[0] is not None}

KEY = "audit.py:5 warning[volatile-cache-key]"
OPENING = "desk/opening.txt:1 warning[variable-before-stable]"
RETENTION = "nightly.py:4 warning[deprecated-retention]"
LETTER = "pages/head.j2:1 warning[variable-before-stable]"
FINDINGS = [KEY, OPENING, RETENTION, LETTER]
PASSING_THROUGH = {
    **{f"desk/{name}.py": [OPENING] for name in ("stamps", "texts", "web", "hosted")},
    "desk/opening.txt": [OPENING],
    "letters.py": [LETTER],
    "pages/head.j2": [LETTER],
    "pages/letter.j2": [LETTER],
    "nightly.py": [RETENTION],
    "audit.py": [KEY],
    "tags.py": [KEY],
    "fares.py": [],
}


def edit(project, chance):
    """Changes, adds or deletes one file, and tells which."""
    name = chance.choice(sorted(VERSIONS))
    # Going back often keeps enough of the program for findings to come and go.
    text = VERSIONS[name][0] if chance.random() < 0.25 else chance.choice(VERSIONS[name])
    if text is None:
        (project.root / name).unlink(missing_ok=True)
    else:
        project.write({name: text})
    return name
