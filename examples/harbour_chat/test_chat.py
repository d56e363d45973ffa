"""All of these pass, until `pytest --prefixlint` looks at what the second one sends."""

from unittest.mock import MagicMock

from chat import answer
from stand_ins import notices, offline_client

from prefixlint.testing import assert_reused

QUESTIONS = ("Which lane do I take?", "May my dog come?")


def ask_all(client, office):
    return [answer(client, lambda: next(office), question) for question in QUESTIONS]


def test_in_calm_weather():
    assert ask_all(offline_client(), notices(calm_for=2)) == ["Ask at the desk."] * 2


def test_in_a_storm():
    assert ask_all(offline_client(), notices(calm_for=1)) == ["Ask at the desk."] * 2


def test_the_second_question_reads_the_cache():
    client = MagicMock()
    ask_all(client, notices(calm_for=2))
    assert_reused(*client.chat.completions.create.call_args_list)
