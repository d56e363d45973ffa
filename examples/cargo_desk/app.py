"""Answers hauliers, and reviews their manifests."""

from datetime import UTC, datetime
from pathlib import Path

from openai import OpenAI

MODEL = "gpt-5.4"
TERMS = (Path(__file__).parent / "terms.md").read_text()
client = OpenAI()


def answer(question: str) -> str:
    response = client.responses.create(
        model=MODEL,
        instructions=TERMS,
        input=question,
        prompt_cache_retention="24h",
    )
    return response.output_text


def review(manifest: str, email: str) -> str | None:
    response = client.chat.completions.create(
        model=MODEL,
        messages=[
            {"role": "system", "content": f"{TERMS}\nIt is now {datetime.now(UTC)}."},
            {"role": "user", "content": f"Which terms does this manifest break?\n{manifest}"},
        ],
        prompt_cache_key=f"cargo:{email}",
        prompt_cache_retention="in_memory",
    )
    return response.choices[0].message.content
