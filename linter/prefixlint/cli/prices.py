"""The `--price` option of `map` and `replay`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import click

from prefixlint.project.config import ConfigError

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices


def _prices(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Prices:
    from prefixlint.providers.pricing import Prices

    by_name = {}
    for entry in given:
        name, _equals, amount = entry.rpartition("=")
        try:
            price = float(amount.strip().removeprefix("$"))
        except ValueError:
            price = math.nan
        if not 0 <= price < math.inf:
            raise ConfigError(f"--price takes dollars, as in 2.50 or gpt-5.4=2.50, not `{entry}`")
        by_name[name.strip()] = price
    return Prices(by_name, by_name.pop("", None))


price_option = click.option(
    "--price",
    "prices",
    multiple=True,
    callback=_prices,
    metavar="[MODEL=]USD",
    help="Dollars for a million uncached input tokens. By default, from genai-prices.",
)
