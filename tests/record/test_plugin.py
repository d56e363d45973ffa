"""`pytest --prefixlint` fails the tests whose requests break caching, and no others."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

SETTINGS = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
PLUGIN = SETTINGS["project"]["entry-points"]["pytest11"]["prefixlint"]
DESK = """
    RULES = "@LONG@"
    def body(guest):
        system = f"The guest of the desk is {guest}.\\n{RULES}"
        turns = [{"role": "system", "content": system}, {"role": "user", "content": "Hi"}]
        return {"model": "gpt-5.4", "messages": turns}
"""
OPENING = """
    import asyncio, os, sys, unittest, httpx, pytest
    from desk import body
    CHAT = "https://api.openai.com/v1/chat/completions"
    MOCK = httpx.MockTransport(lambda request: httpx.Response(200, json={}))
    def ask(*guests):
        for guest in guests:
            httpx.Client(transport=MOCK).post(CHAT, json=body(guest))
"""
FAULTY = "def test_faulty(): ask('Quill', 'Brisk')"


@pytest.fixture
def run(project, vendor):
    def run(tests, *options):
        indented = re.sub(r"\A(?=def)", "    ", tests)
        project.write({"desk.py": DESK, "test_desk.py": OPENING + indented})
        command = [sys.executable, "-m", "pytest", "-p", PLUGIN, "-rA", "--strict-markers"]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "VENDOR": vendor}
        environment["NO_PROXY"] = "127.0.0.1"
        ended = subprocess.run(
            [*command, *options], env=environment, capture_output=True, text=True, timeout=300
        )
        return ended.stdout + ended.stderr

    return run


def outcomes(output):
    found = re.findall(r"(?m)^(PASSED|FAILED|ERROR) test_desk.py::(\S+)", output)
    return {name: outcome for outcome, name in found}


def test_each_test_is_judged_by_its_own_requests(run):
    output = run(
        """
    def test_faulty(): ask("Quill", "Brisk")
    def test_sound(): ask("Quill", "Quill")
    def test_another_guest(): ask("Brisk")
    def test_silent(): pass
    def test_async():
        async def main():
            for guest in ("Quill", "Brisk"):
                await httpx.AsyncClient(transport=MOCK).post(CHAT, json=body(guest))
        asyncio.run(main())
    @pytest.fixture
    def asked(): ask("Quill")
    def test_with_fixture(asked): ask("Brisk")
    class Case(unittest.TestCase):
        def test_it(self): ask("Quill", "Brisk")
    @pytest.mark.prefixlint_ignore
    def test_skipped(): ask("Quill", "Brisk")
    @pytest.mark.prefixlint_ignore("variable-before-stable")
    def test_ignored(): ask("Quill", "Brisk")
    @pytest.mark.prefixlint_ignore("tools-vary")
    def test_other_ignored(): ask("Quill", "Brisk")
    """,
        "--prefixlint",
    )
    failed = ["test_faulty", "test_async", "test_with_fixture", "Case::test_it"]
    passed = ["test_sound", "test_another_guest", "test_silent", "test_skipped", "test_ignored"]
    assert outcomes(output) == {
        **dict.fromkeys([*failed, "test_other_ignored"], "FAILED"),
        **dict.fromkeys(passed, "PASSED"),
    }
    assert "warning[variable-before-stable]" in output
    assert " --> desk.py:3:41\n" in output
    assert "prefixlint judged 15 requests of 8 tests." in output
    assert "Quill" not in output


def test_a_tests_own_failure_is_kept(run):
    output = run("def test_it(): ask('Quill', 'Brisk'); assert 1 == 2", "--prefixlint")
    assert "assert 1 == 2" in output
    assert "variable-before-stable" not in output


@pytest.mark.parametrize("library", ["httpx", "requests", "aiohttp"])
def test_over_a_cassette(run, library):
    tests = f"""
    import vcr
    URL = os.environ["VENDOR"] + "/v1/chat/completions"
    async def post(body):
        import {library}
        if "{library}" != "aiohttp":
            return {library}.post(URL, json=body).json()
        async with aiohttp.ClientSession() as session, session.post(URL, json=body) as reply:
            return await reply.json()
    @pytest.mark.parametrize("mode", ["once", "none"])
    def test_it(mode):
        with vcr.use_cassette("calls.yaml", record_mode=mode):
            for guest in ("Quill", "Brisk"):
                assert asyncio.run(post(body(guest)))["id"] == "reply"
    """
    output = run(tests, "--prefixlint")
    assert outcomes(output) == {"test_it[once]": "FAILED", "test_it[none]": "FAILED"}
    assert "prefixlint judged 4 requests of 2 tests." in output
    assert " --> desk.py:3:41\n" in output


def test_with_xdist(run):
    output = run(FAULTY, "--prefixlint", "-p", "xdist", "-n", "1")
    assert outcomes(output) == {"test_faulty": "FAILED"}
    assert "prefixlint judged 2 requests of 1 test." in output


def test_off_it_loads_and_wraps_nothing(run):
    output = run("""
    @pytest.mark.prefixlint_ignore("tools-vary")
    def test_it():
        ask("Quill", "Brisk")
        loaded = {name for name in sys.modules if name.startswith("prefixlint")}
        assert loaded == {"prefixlint", "prefixlint.testing", "prefixlint.testing.plugin"}
        assert not hasattr(httpx.Client.send, "__wrapped__")
    """)
    assert outcomes(output) == {"test_it": "PASSED"}


@pytest.mark.parametrize("setting", ['ignore = ["variable-before-stable"]', 'fail-on = "error"'])
def test_the_configuration_applies(project, run, setting):
    project.write({"pyproject.toml": f"[tool.prefixlint]\n{setting}"})
    assert outcomes(run(FAULTY, "--prefixlint")) == {"test_faulty": "PASSED"}


def test_a_broken_configuration_stops_the_run(project, run):
    project.write({"pyproject.toml": '[tool.prefixlint]\nignore = ["no-such-rule"]'})
    output = run(FAULTY, "--prefixlint")
    assert re.match(r"\s*ERROR: prefixlint: .*no-such-rule", output)


def test_a_run_that_sent_nothing_says_so(run):
    assert "prefixlint judged nothing" in run("def test_it(): pass", "--prefixlint")
