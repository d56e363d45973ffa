"""Answers questions, and drafts replies to complaints."""

from openai import OpenAI

from desk.customers import Customer
from desk.prompts import system_prompt
from desk.tools import FIND_BOOKING, LIST_SAILINGS, QUOTE_REFUND

MODEL = "gpt-5.6-sol"
client = OpenAI()


def answer(customer: Customer, question: str) -> str:
    response = client.responses.create(
        model=MODEL,
        tools=[FIND_BOOKING, LIST_SAILINGS, QUOTE_REFUND],
        input=[
            {"role": "developer", "content": system_prompt()},
            {"role": "user", "content": question},
        ],
        prompt_cache_key=f"desk:{customer.email}",
    )
    return response.output_text


def draft_reply(complaint: str) -> str:
    response = client.responses.create(
        model=MODEL,
        tools=[QUOTE_REFUND, FIND_BOOKING, LIST_SAILINGS],
        input=[
            {"role": "developer", "content": system_prompt()},
            {"role": "user", "content": f"Draft a reply to this complaint:\n{complaint}"},
        ],
        prompt_cache_retention="24h",
    )
    return response.output_text
