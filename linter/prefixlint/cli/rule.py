"""`prefixlint rule`."""

import click

from prefixlint.cli.shared import print_lines, rulebook
from prefixlint.project.config import one_of
from prefixlint.reports.rule_pages import rule_list, rule_page


@click.command("rule")
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the rules, or show one rule's page."""
    rules = {rule.name: rule for rule in rulebook().load()}
    if name is None:
        print_lines(rule_list(list(rules.values())))
    else:
        print_lines([rule_page(rules[one_of(name, rules, "rule")])])
