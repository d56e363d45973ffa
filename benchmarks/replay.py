"""Times `prefixlint replay` on generated logs, and measures its peak memory.

    python benchmarks/replay.py [--requests 25000 50000 100000] [--traffic NAME] [--format json]

Every request has about 2,000 tokens. Only `agents` is dated, so in the others no cache entry ever
expires. With `--against CHECKOUT`, that version replays the same logs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count as counting
from pathlib import Path

WORDS = (
    "the a of to and for with when before after check quote offer refund ticket cabin harbour "
    "season passenger vehicle crossing morning weather office route fare booking change answer"
)
PROGRAM = "from prefixlint.cli.main import main; main()"
USERS = 200
TURNS = 10

Body = dict[str, object]
generator = random.Random(0)


def text(tokens: int) -> str:
    words = generator.choices(WORDS.split(), k=int(tokens * 0.9))
    return " ".join(f"{' '.join(words[n : n + 12])}." for n in range(0, len(words), 12))


def message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def chats() -> Iterator[Body]:
    """Interleaved conversations under one system prompt: nearly everything is read."""
    system = message("system", text(1500))
    while True:
        threads = [[system] for _ in range(USERS)]
        for thread in threads * TURNS:
            thread.append(message("user", text(30)))
            yield {"model": "gpt-5.6-sol", "messages": thread}
            thread.append(message("assistant", text(65)))


def broken() -> Iterator[Body]:
    """A counter opens the prompt: every request is a miss to explain."""
    handbook = text(1950)
    while True:
        system = message("system", f"Call {generator.getrandbits(32)}. {handbook}")
        yield {"model": "gpt-5.6-sol", "messages": [system, message("user", text(30))]}


def unique() -> Iterator[Body]:
    """Nothing is shared, on a model that stores every step: the most memory."""
    while True:
        yield {"model": "gpt-5.4", "input": text(2000)}


def agents() -> Iterator[Body]:
    """Claude's tool loops with a moving marker, as `prefixlint record` writes them."""
    fields = {name: {"type": "string", "description": text(12)} for name in ("route", "day")}
    schema = {"type": "object", "properties": fields}
    tools = [{"name": f"t{n}", "description": text(25), "input_schema": schema} for n in range(6)]
    fixed = {"model": "claude-sonnet-4-6", "max_tokens": 999, "system": text(500), "tools": tools}
    usage = {"input_tokens": 5, "cache_read_input_tokens": 1900, "cache_creation_input_tokens": 95}
    url, callers = "https://api.anthropic.com/v1/messages", [{"file": "agent.py", "line": 9}]
    clock = counting(1_790_000_000)
    while True:
        runs: list[list[Body]] = [[] for _ in range(USERS)]
        for turns in runs * TURNS:
            now = next(clock)
            last: Body = {"type": "text", "text": text(70)}
            if turns:
                call = {"type": "tool_use", "id": f"c{now}", "name": "t1", "input": {"day": now}}
                turns.append({"role": "assistant", "content": [call]})
                last = {"type": "tool_result", "tool_use_id": f"c{now}", "content": text(70)}
            marked = {"role": "user", "content": [{**last, "cache_control": {"type": "ephemeral"}}]}
            around = {"timestamp": now, "url": url, "caller": callers, "status": 200}
            yield {**around, "usage": usage, "body": {**fixed, "messages": [*turns, marked]}}
            turns.append({"role": "user", "content": [last]})


TRAFFIC = {"chats": chats, "agents": agents, "broken": broken, "unique": unique}


def measure(log: Path, format_name: str, checkout: Path | None = None) -> tuple[float, float]:
    """Seconds of processor time, and megabytes."""
    command = [sys.executable, "-c", PROGRAM, "replay", str(log), "--format", format_name]
    environment = dict(os.environ)
    if checkout:
        folders = (str(checkout.resolve() / name) for name in ("linter", "rules"))
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"replay exited with {process.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, nargs="+", default=[25_000, 50_000, 100_000])
    parser.add_argument("--traffic", choices=TRAFFIC, nargs="+", default=list(TRAFFIC))
    parser.add_argument("--format", default="text", choices=["text", "json", "html"])
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    other = "  other CPU s  peak MB  ratio" if options.against else ""
    print(f"traffic  requests  log MB  CPU s  ms each  peak MB{other}")
    for name in options.traffic:
        with tempfile.TemporaryDirectory() as folder:
            log, bodies, written = Path(folder, "log.jsonl"), TRAFFIC[name](), 0
            for count in sorted(options.requests):
                with log.open("a") as file:
                    file.writelines(f"{json.dumps(next(bodies))}\n" for _ in range(count - written))
                written = count
                seconds, peak = measure(log, options.format)
                if options.against:
                    theirs, their_peak = measure(log, options.format, options.against)
                    other = f" {theirs:>12.1f} {their_peak:>8.0f} {seconds / theirs:>6.2f}"
                print(
                    f"{name:<7} {count:>9,} {log.stat().st_size / 1e6:>7.0f} {seconds:>6.1f} "
                    f"{1000 * seconds / count:>8.2f} {peak:>8.0f}{other}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
