"""Times `prefixlint replay` on generated logs, and measures its peak memory.

    python benchmarks/replay.py [--requests 25000 50000 100000] [--traffic NAME] [--format json]

Every request has about 2,000 tokens. No line is dated, so no cache entry ever expires.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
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


TRAFFIC = {"chats": chats, "broken": broken, "unique": unique}


def measure(log: Path, format_name: str) -> tuple[float, float]:
    """Seconds of processor time, and megabytes."""
    command = [sys.executable, "-c", PROGRAM, "replay", str(log), "--format", format_name]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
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
    options = parser.parse_args()
    print("traffic  requests  log MB  CPU s  ms each  peak MB")
    for name in options.traffic:
        with tempfile.TemporaryDirectory() as folder:
            log, bodies, written = Path(folder, "log.jsonl"), TRAFFIC[name](), 0
            for count in sorted(options.requests):
                with log.open("a") as file:
                    file.writelines(f"{json.dumps(next(bodies))}\n" for _ in range(count - written))
                written = count
                seconds, peak = measure(log, options.format)
                print(
                    f"{name:<7} {count:>9,} {log.stat().st_size / 1e6:>7.0f} {seconds:>6.1f} "
                    f"{1000 * seconds / count:>8.2f} {peak:>8.0f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
