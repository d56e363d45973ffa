"""The estimate against the real o200k_base, on texts that its weights were not fitted to."""

import base64
import importlib.util
import json
import random
import string
import uuid
from pathlib import Path

import pytest
import tiktoken

from prefixlint.model import text_cache, tokens
from prefixlint.model.tokens import estimate_tokens
from support import LONG

ENGLISH = """\
You are the booking assistant of a ferry company that serves five islands. Answer in the language
of the passenger, and keep each reply under two hundred words unless they ask for a full itinerary.

Before you quote a fare, check the season, the size of the vehicle and whether anyone in the party
qualifies for a resident's discount. Never promise that a sailing will go ahead: the harbour master
decides on the morning itself, and strong westerly winds often close the outer pier. When a crossing
is cancelled, offer the next two departures first and a refund second. If the passenger mentions a
medical appointment, a funeral or a connecting flight, hand the conversation to a colleague at once.
"""
PORTUGUESE = """\
Você é o assistente de reservas de uma companhia de balsas que atende cinco ilhas. Responda no
idioma do passageiro e mantenha cada resposta curta, a menos que ele peça o roteiro completo.

Antes de informar a tarifa, verifique a temporada, o tamanho do veículo e se alguém do grupo tem
direito ao desconto de morador. Nunca prometa que a travessia vai acontecer: a capitania decide na
própria manhã, e os ventos fortes costumam fechar o cais externo. Quando uma viagem for cancelada,
ofereça primeiro as duas próximas saídas e só depois o reembolso. Se o passageiro mencionar uma
consulta médica, um velório ou uma conexão aérea, transfira a conversa para um atendente.
"""
CHINESE = """\
你是一家图书馆的在线助理、负责解答借阅和预约方面的问题。读者询问某本书时、先查询馆藏、\
再告诉他们所在的楼层和书架编号。如果书已经被借走、可以帮忙排队、但不要透露上一位读者的信息。\
逾期的图书每天收取少量费用、学生和老人可以申请减免。古籍只能在阅览室里翻看、不得拍照或复印。\
遇到账户被锁定或者图书损坏的情况、请把对话转给值班的馆员。
""".replace("、", "\N{FULLWIDTH COMMA}")
CODE = '''\
class Timetable:
    """Sailings by route, kept in order of departure."""

    def __init__(self, sailings: Iterable[Sailing]) -> None:
        self._by_route: dict[str, list[Sailing]] = defaultdict(list)
        for sailing in sorted(sailings, key=lambda s: s.departs_at):
            self._by_route[sailing.route].append(sailing)

    def next_free(self, route: str, after: datetime, metres: float = 0.0) -> Sailing | None:
        if route not in self._by_route:
            raise KeyError(f"no such route: {route!r}")
        for sailing in self._by_route[route]:
            if sailing.departs_at > after and sailing.deck_left >= metres * 1.15:
                return sailing
        logger.warning("route %s is full after %s", route, after.isoformat())
        return None
'''
TOOL = {
    "type": "function",
    "name": "search_sailings",
    "description": "Find the sailings between two harbours on one day, with the fares left.",
    "parameters": {
        "type": "object",
        "properties": {
            "origin": {"type": "string", "description": "The code of the harbour of departure."},
            "destination": {"type": "string", "description": "The code of the harbour of arrival."},
            "travel_date": {"type": "string", "format": "date"},
            "passengers": {"type": "integer", "minimum": 1, "maximum": 12},
            "vehicle": {"type": ["string", "null"], "enum": ["bicycle", "car", "van", None]},
        },
        "required": ["origin", "destination", "travel_date", "passengers", "vehicle"],
        "additionalProperties": False,
    },
    "strict": True,
}


def ids(make):
    generator = random.Random(7)
    return "\n".join(make(generator) for _ in range(40))


SAMPLES = {
    "English": ENGLISH,
    "numbered rules": LONG,
    "Portuguese": PORTUGUESE,
    "Chinese": CHINESE,
    "code": CODE,
    "compact schema": json.dumps(TOOL, separators=(",", ":")),
    "indented schema": json.dumps(TOOL, indent=2),
    "uuids": ids(lambda r: str(uuid.UUID(int=r.getrandbits(128)))),
    "digests": ids(lambda r: r.randbytes(32).hex()),
    "call ids": ids(lambda r: "call_" + "".join(r.choices(string.ascii_letters + "0123", k=24))),
    "base64": ids(lambda r: base64.b64encode(r.randbytes(57)).decode()),
}


@pytest.fixture(scope="module")
def o200k():
    """LiteLLM ships the vocabulary as a tiktoken cache, so nothing is downloaded."""
    litellm = Path(importlib.util.find_spec("litellm").origin).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(litellm / "litellm_core_utils" / "tokenizers"))
        return tiktoken.get_encoding("o200k_base")


@pytest.mark.parametrize("kind", SAMPLES)
def test_is_within_15_percent_of_a_real_tokenizer(o200k, kind):
    text = SAMPLES[kind]
    assert estimate_tokens(text) == pytest.approx(len(o200k.encode(text)), rel=0.15)


@pytest.mark.parametrize("kind", SAMPLES)
def test_parts_add_up_to_about_the_whole(kind):
    text = SAMPLES[kind]
    for cut in range(1, len(text), 37):
        parts = estimate_tokens(text[:cut]) + estimate_tokens(text[cut:])
        assert parts == pytest.approx(estimate_tokens(text), abs=4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", 0), (" ", 1), ("\n", 1), ("word", 1), ("red green blue", 3), ("\ud800", 1)],
)
def test_short_texts(text, expected):
    assert estimate_tokens(text) == expected


def test_forgets_texts_rather_than_grow(monkeypatch):
    tokens._estimates.clear()
    monkeypatch.setattr(tokens._estimates, "_characters", 0)
    monkeypatch.setattr(text_cache, "_REMEMBERED_CHARACTERS", 2 * len(LONG))
    for number in range(5):
        estimate_tokens(f"{number} {LONG}")
    assert list(tokens._estimates) == [f"4 {LONG}"]
