"""Writes docs/rules.md and docs/rules/ from the pages in the rules' own files."""

from itertools import groupby
from pathlib import Path

from prefixlint.reports.rule_pages import rule_page
from prefixlint_rules import load_rules

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `python docs/generate_rules.py`. Edit that, or the rule's own file. -->"
INTRODUCTION = """\
# Rules

`prefixlint rule NAME` prints the same pages in the terminal.

| Level | Meaning | Fails a run by default |
|---|---|---|
| error | The API does not accept the request, private data leaks, or a file cannot be read | yes |
| warning | Cache reuse or money is lost | yes |
| note | Worth knowing, but little is lost today | no |

The tables give each rule's usual level, and its page says when a finding gets another. A rule that
depends on the model is silent when the model is unknown. "The minimum" is the model's shortest
cacheable prefix, or 1,024 tokens where that is not known.

In the examples, `client` is an `openai.OpenAI()` or, where `client.messages` is called, an
`anthropic.Anthropic()`. `HANDBOOK` is a fixed text of about 1,500 tokens in `prompts.py`. The tests
run every example: Bad gives that rule and no other, and Good gives no warning or error."""


def pages() -> dict[str, str]:
    """Each file's text, by its path under docs/."""
    rules = load_rules()
    index = [NOTICE, "", INTRODUCTION]
    for category, members in groupby(rules, lambda rule: rule.category):
        index += ["", f"## {category.title()}", "", "| Rule | Level | Finds |", "|---|---|---|"]
        index += [f"| [{r.name}](rules/{r.name}.md) | {r.level} | {r.summary} |" for r in members]
    return {
        "rules.md": "\n".join(index) + "\n",
        **{f"rules/{rule.name}.md": f"{NOTICE}\n\n{rule_page(rule)}\n" for rule in rules},
    }


def main() -> None:
    (DOCS / "rules").mkdir(exist_ok=True)
    for old in DOCS.glob("rules/*.md"):
        old.unlink()
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
