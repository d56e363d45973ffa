"""Measures what `prefixlint record` adds to a request of about 2,000 tokens, for each client.

    python benchmarks/record.py [--requests 200] [--rounds 5]

A process sends to a mock on loopback, with and without the recorder in turn. The figures are its
CPU time for one request in the quickest round. They include the write to the file.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from vendor import serving

CLIENTS = ("httpx", "httpx2", "httpx2-streamed", "requests", "aiohttp", "botocore")
SENTENCE = "Check the booking before you answer, and quote the fare that applies on the day. "
SYSTEM = SENTENCE * 81  # About 1,500 tokens, and the turns have 500.
TURNS = [(("user", "assistant")[n % 2], SENTENCE * 3) for n in range(9)]
WARM_UP = 10


def sender(client: str, url: str) -> Callable[[], object]:
    turns = [{"role": role, "content": text} for role, text in (("system", SYSTEM), *TURNS)]
    chat, body = f"{url}/v1/chat/completions", {"model": "gpt-5.4", "messages": turns}
    if client == "botocore":
        return bedrock_sender(url)
    if client == "aiohttp":
        return aiohttp_sender(chat, body)
    library = __import__(client.removesuffix("-streamed"))
    session = library.Session() if client == "requests" else library.Client()

    def stream() -> object:
        with session.stream("POST", chat, json={**body, "stream": True}) as reply:
            return list(reply.iter_lines())

    return stream if client.endswith("-streamed") else lambda: session.post(chat, json=body).json()


def aiohttp_sender(url: str, body: object) -> Callable[[], object]:
    import aiohttp

    async def send() -> object:
        async with aiohttp.request("POST", url, json=body) as reply:
            return await reply.json()

    runner = asyncio.Runner()
    return lambda: runner.run(send())


def bedrock_sender(url: str) -> Callable[[], object]:
    import boto3

    keys = {"aws_access_key_id": "unused", "aws_secret_access_key": "unused"}
    client = boto3.client("bedrock-runtime", "eu-west-1", endpoint_url=url, **keys)
    turns = [{"role": role, "content": [{"text": text}]} for role, text in TURNS]
    return lambda: client.converse(modelId="claude", system=[{"text": SYSTEM}], messages=turns)


def milliseconds_each(send: Callable[[], object], requests: int) -> float:
    for _ in range(WARM_UP):
        send()
    start = time.process_time()
    for _ in range(requests):
        send()
    return (time.process_time() - start) * 1000 / requests


def compare(client: str, url: str, requests: int, rounds: int) -> tuple[float, float]:
    environment = {**os.environ, "NO_PROXY": "127.0.0.1", "AWS_EC2_METADATA_DISABLED": "true"}
    plain = [sys.executable, __file__, "--requests", str(requests), "--send", client, url]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        recorded = [sys.executable, "-m", "prefixlint", "record", "-o", str(log), "--", *plain]
        times = [
            float(subprocess.check_output(command, env=environment))
            for command in (plain, recorded) * rounds
        ]
        usages = [json.loads(line)["usage"] for line in log.read_text().splitlines()]
    if len(usages) != (WARM_UP + requests) * rounds or not all(usages):
        sys.exit(f"{client}: the recording is incomplete")
    return min(times[::2]), min(times[1::2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--send", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.send:
        print(milliseconds_each(sender(*options.send), options.requests))
        return
    print(f"{'CPU ms':16}{'plain':>8}{'recorded':>10}{'added':>8}")
    with serving() as url:
        for client in CLIENTS:
            plain, recorded = compare(client, url, options.requests, options.rounds)
            print(f"{client:16}{plain:8.2f}{recorded:10.2f}{recorded - plain:8.2f}")


if __name__ == "__main__":
    main()
