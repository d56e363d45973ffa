"""The vendor and the harbour office, so that the example needs no key and no network."""

from collections.abc import Iterator
from itertools import count

import httpx2
from openai import OpenAI

REPLY = {"choices": [{"message": {"role": "assistant", "content": "Ask at the desk."}}]}


def offline_client() -> OpenAI:
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, json=REPLY))
    return OpenAI(api_key="unused", http_client=httpx2.Client(transport=transport))


def notices(calm_for: int) -> Iterator[str]:
    yield from ["all crossings are on time."] * calm_for
    for speed in count(17):
        yield f"wind {speed} m/s and rising."
