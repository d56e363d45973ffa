"""The rules' own pages, as the terminal, the manual and editors show them."""

from collections.abc import Iterator, Sequence

from prefixlint.model.rule import Rule


def rule_page(rule: Rule) -> str:
    return f"# {rule.name}\n\nLevel: {rule.level}\n\n{rule.page}"


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    width = max(len(rule.name) for rule in rules)
    for rule in rules:
        yield f"{rule.name:<{width}}  {rule.level!s:<7}  {rule.summary}"
