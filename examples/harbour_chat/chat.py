"""Answers travellers' questions. Only a run shows how often the harbour's notice changes."""

from collections.abc import Callable
from pathlib import Path

from openai import OpenAI

SYSTEM = Path(__file__).with_name("system.txt").read_text(encoding="utf-8")


def answer(client: OpenAI, fetch_notice: Callable[[], str], question: str) -> str:
    reply = client.chat.completions.create(
        model="gpt-5.4",
        messages=[
            {"role": "system", "content": SYSTEM.format(notice=fetch_notice())},
            {"role": "user", "content": question},
        ],
    )
    return reply.choices[0].message.content or ""
