"""The pytest plugin. Every run of pytest loads it, so without its option it loads nothing more."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("prefixlint")
    group.addoption(
        "--prefixlint",
        action="store_true",
        help="fail a test whose LLM requests break prompt caching",
    )
    group.addoption(
        "--prefixlint-excerpts",
        action="store_true",
        help="show text from the requests in the report, masked",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "prefixlint_ignore(*rules): --prefixlint skips these rules, or else the test"
    )
    if config.getoption("prefixlint"):
        from prefixlint.testing.watcher import Watcher

        config.pluginmanager.register(Watcher(config), "prefixlint-watcher")
