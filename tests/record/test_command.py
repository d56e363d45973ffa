"""`prefixlint record` leaves the command as it is, and stores no more than it should."""

import json
import os
import signal
import stat
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from prefixlint.record.endpoints import REDACTED, model_request

SEND = "import httpx; httpx.post(CHAT, json=BODY)"


def test_streams_arguments_and_the_exit_code_pass_through(recorded):
    code = "import sys; print(input(), *sys.argv[1:]); print('oh', file=sys.stderr); sys.exit(7)"
    ended = recorded.run(sys.executable, "-c", code, "-o", "--help", "--", input="hello\n")
    assert (ended.returncode, ended.stdout, ended.stderr) == (7, "hello -o --help --\n", "oh\n")


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE])
def test_a_signal_reaches_the_command(recorded, sent):
    command = [*recorded.command, "sh", "-c", "echo ready; read line"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(sent, 0)) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(sent)
        assert process.wait(60) == -sent


def test_a_missing_command(recorded):
    ended = recorded.run("no-such-program")
    message = "prefixlint: cannot run no-such-program: No such file or directory\n"
    assert (ended.returncode, ended.stderr) == (127, message)


def test_children_and_threads_are_recorded_in_whole_lines(recorded):
    lines = recorded("""
        import httpx, multiprocessing, subprocess, sys
        from concurrent.futures import ThreadPoolExecutor
        def send(name):
            httpx.post(CHAT, json={**BODY, "user": name, "padding": "x" * 300_000})
        if __name__ == "__main__" and sys.argv[1:]:
            send(sys.argv[1])
        elif __name__ == "__main__":
            for method in ("fork", "spawn"):
                child = multiprocessing.get_context(method).Process(target=send, args=[method])
                child.start()
                child.join()
            shell = subprocess.Popen(f"cd / && {sys.executable} {__file__} shell", shell=True)
            list(ThreadPoolExecutor().map(send, "abcd"))
            shell.wait()
    """)
    assert sorted(line["body"]["user"] for line in lines) == [*"abcd", "fork", "shell", "spawn"]


def test_another_environment_keeps_its_sitecustomize(recorded, tmp_path_factory):
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "httpx.py").write_text(
        "import types\n"
        "class Client:\n"
        "    def send(self, request):\n"
        "        return types.SimpleNamespace(status_code=200, _content=b'', content=b'')\n"
        "class AsyncClient(Client): pass\n"
        "class SyncByteStream: pass\n"
        "class AsyncByteStream: pass\n"
    )
    (packages / "desk.py").write_text(
        "import httpx, types\n"
        "def ask(url, body):\n"
        "    httpx.Client().send(types.SimpleNamespace(method='POST', url=url, _content=body))\n"
    )
    # Debian's Python has a `sitecustomize` that would hide one in site-packages.
    recorded.project.write({"own/sitecustomize.py": "OWN = True"})
    recorded.environment["PYTHONPATH"] = os.pathsep.join(["own", os.environ.get("PYTHONPATH", "")])
    recorded.write("""
        import desk, sitecustomize, sys
        assert sitecustomize.OWN and "prefixlint" not in sys.modules
        assert not any(entry.endswith("startup") for entry in sys.path)
        desk.ask(CHAT, json.dumps(BODY))  # sends
    """)
    ended = recorded.run(str(home / "bin/python"), "app.py")
    assert (ended.returncode, ended.stderr) == (0, "")
    [line] = recorded.lines()
    places = [(caller["file"], caller["line"]) for caller in line["caller"]]
    assert places == [("desk.py", 3), ("app.py", *recorded.marked())]


def test_no_client_is_imported_for_the_application(recorded):
    code = "import sys; print({'httpx', 'json', 'requests'} & set(sys.modules))"
    assert recorded.run(sys.executable, "-c", code).stdout == "set()\n"


def test_the_file_is_private_and_appended_to(recorded):
    recorded(SEND)
    assert stat.S_IMODE(recorded.log.stat().st_mode) == 0o600
    recorded.log.write_text(recorded.log.read_text().rstrip("\n"))
    recorded.log.chmod(0o644)
    assert len(recorded(SEND)) == 2
    assert stat.S_IMODE(recorded.log.stat().st_mode) == 0o600


@pytest.mark.parametrize("content", [b"import os\n", b'{\n  "a": 1\n}', "{}".encode("utf-16")])
def test_another_kind_of_file_is_left_alone(recorded, content):
    recorded.log.write_bytes(content)
    ended = recorded.run("touch", "ran")
    assert (ended.returncode, recorded.log.read_bytes()) == (2, content)
    assert "log.jsonl exists and is not JSON Lines in UTF-8" in ended.stderr
    assert not Path("ran").exists()


def test_a_file_that_cannot_be_written_is_refused_before_the_run(recorded):
    recorded.log.mkdir()
    ended = recorded.run("touch", "ran")
    assert (ended.returncode, Path("ran").exists()) == (2, False)
    assert "cannot record to log.jsonl: Is a directory" in ended.stderr


def test_the_application_outlives_a_failure_to_write(recorded):
    recorded.write(f"""
        os.remove("log.jsonl"); os.mkdir("log.jsonl")
        {SEND}
        print(httpx.post(CHAT, json=BODY).status_code)
    """)
    ended = recorded.run(sys.executable, "app.py")
    message = "prefixlint: the recording may be incomplete: Is a directory\n"
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "200\n", message)


def test_no_header_credential_or_other_traffic_is_stored(recorded):
    lines = recorded("""
        import httpx
        url = URL.replace("//", "//me:hush@") + "/hush/v1/chat/completions?key=hush"
        httpx.post(url, json=BODY, headers={"authorization": "hush", "cookie": "hush"})
        httpx.post(URL + "/channels/7/messages", json={"content": "hush"})
        httpx.post(URL + "/surveys/7/responses", json={"input": "hush"})
        httpx.post(URL + "/v1/embeddings", json={"model": "embed", "input": "hush"})
        httpx.post(URL + "/v1/messages/count_tokens", json={**BODY, "system": "hush"})
    """)
    assert len(lines) == 1
    assert "hush" not in recorded.log.read_text()


def test_credentials_in_a_body_are_redacted_and_the_prompt_is_kept():
    schema = {"properties": {"password": {"type": "string"}, "api_key": {"type": "string"}}}
    kept = {
        "model": "gpt-5.4",
        "prompt_cache_key": "desk",
        "max_tokens": 5,
        "messages": [{"role": "user", "content": [{"image_url": "https://a.example/b.png"}]}],
    }

    def body(secret, server):
        return {
            **kept,
            "api_key": secret,
            "aws_secret_access_key": secret,
            "mcp_servers": [{"url": server, "authorization_token": secret}],
            "data_sources": [{"parameters": {"authentication": secret}}],
            "tools": [
                {"type": "mcp", "server_url": server, "authorization": secret, "headers": secret},
                {"type": "function", "parameters": schema},
            ],
        }

    sent = json.dumps(body("hush", "https://mcp.example/s/hush?key=hush"))
    stored = "/chat/completions", body(REDACTED, "https://mcp.example")
    assert model_request("POST", "/chat/completions", sent) == stored


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\xfd", b"[]", None, iter([b"{}"])])
def test_a_body_that_is_no_json_object_is_passed_over(content):
    assert model_request("POST", "/v1/chat/completions", content) is None
