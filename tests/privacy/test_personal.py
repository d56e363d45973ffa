from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest

from prefixlint.model.personal import find_personal
from prefixlint.model.personal_fields import personal_field

VALUES = {
    "an email address": ["ana@example.com", "joão.p+a@correio.example.com.br", "LI@163.COM"],
    "a phone number": [
        *("+14155550142", "+55 11 95555-0142", "+44 (20) 7946 0958", "(415) 555-0142"),
        *("415-555-0142", "(11) 95555-0142", "11 95555-0142", "5511955550142"),
    ],
    "a person's name": ["Maria da Silva", "João Pereira Lobato", "john.smith", "Jane Okafor"],
    "a postal address": ["221B Baker Street", "Rua das Flores, 123", "Av. Paulista 1000"],
    "an IP address": ["203.0.113.7", "192.168.1.10", "2001:db8::8a2e:370:7334"],
    "a card number": ["4111111111111111", "5555 5555 5555 4444", "3782-822463-10005"],
    "a social security number": ["078-05-1120"],
    "a CPF": ["529.982.247-25", "52998224725"],
}
EACH_VALUE = [(kind, value) for kind, values in VALUES.items() for value in values]


def found(text):
    return [(kind, text[start:end]) for kind, start, end in find_personal(text)]


@pytest.mark.parametrize(("kind", "value"), EACH_VALUE)
def test_values_in_any_encoding(kind, value):
    in_base64 = b64encode(value.encode()).decode(), urlsafe_b64encode(value.encode()).decode()
    for written in (value, quote(value), quote_plus(value), *in_base64, in_base64[1].rstrip("=")):
        assert found(f"desk:{written}:v2") == [(kind, written)]


@pytest.mark.parametrize(
    ("key", "kind", "value"),
    [
        ("tel-4155550142", "a phone number", "4155550142"),
        ("desk-v2-+14155550142", "a phone number", "+14155550142"),
        ("desk-v2-415-555-0142", "a phone number", "415-555-0142"),
        ("desk-v2-529.982.247-25", "a CPF", "529.982.247-25"),
        ("ssn=078051120", "a social security number", "078051120"),
        ("ip:10.0.0.5", "an IP address", "10.0.0.5"),
        ("customer-maria-silva-v2", "a person's name", "maria-silva"),
        ("chatMariaSilva", "a person's name", "MariaSilva"),
        ("userIdMariaSilva", "a person's name", "MariaSilva"),
        ("full_name=Xiu Okafor", "a person's name", "Xiu Okafor"),
        ("entrega-rua-augusta-1500", "a postal address", "rua-augusta-1500"),
        ("desk-user-YW5hQGV4YW1wbGUuY29t-v2", "an email address", "YW5hQGV4YW1wbGUuY29t"),
    ],
)
def test_values_that_their_surroundings_give_away(key, kind, value):
    assert found(key) == [(kind, value)]


@pytest.mark.parametrize(
    "key",
    [
        *("email-triage@v2", "triage@v2.eu", "prompt@1.2.rc", "rules@main.md", "git@github.com"),
        *("desk:2026-10-14:1.2.3", "desk:1.2.3.4", "v10.2.33.4", "build-12.0.140.2", "127.0.0.1"),
        *("2026-10-14T08:30:00+0300", "1.2.3+20261014083000", "20261014083000", "2026.10.14.1"),
        *("shard-1760000000", "shard-1760000000000", "phone-1760000000", "phone-2026101408"),
        *("user-123", "cliente_123", "tenant:acme:handbook-v3", "gpt-4o-2024-08-06", "12:30:45"),
        *("550e8400-e29b-41d4-a716-446655440000", "41111111-1111-1111-8111-529982247250"),
        *("9f86d081884c7d659a2feaa0c55ad015", "a52998224725f", "cus_Nf4xLq82ZkTbWm"),
        *("4111111111111112", "529.982.247-26", "111.111.111-11", "000-12-3456", "512-128-4096"),
        *("Customer Support", "Maria Bot", "maria-db", "sao-paulo", "top-10-road-trips"),
        *("c3VwcG9ydC1kZXNrLXYy", "100%25", ""),
    ],
)
def test_ordinary_keys(key):
    assert found(key) == []


FIELDS = {
    "an email address": """customer.email user_email userEmail self._email email_address e_mail
        email_do_cliente user.email.lower email_b64 USER_EMAIL""",
    "a phone number": "cliente.telefone phone_number phone_e164 user.mobile celular_usuario",
    "a person's name": """user.name full_name firstName self.customer.name nome_do_cliente
        nome_completo current_user.display_name usuário.nome""",
    "a postal address": "customer.address shipping_address endereço endereco_de_entrega",
    "an IP address": """request.remote_addr request.client.host client_ip IPAddress endereco_ip
        X-Forwarded-For""",
    "a card number": "card_number card.number numero_do_cartao",
    "a social security number": "ssn employee.social_security_number",
    "a CPF": "cpf cliente.cpf cpf_titular",
    None: """tool_name tool.name model_name email_template_version email_hash email_id user_id
        tenant.name server_address name address hashed_email email_sha256 has_email send_email
        support_email server_ip repo.full_name zip skip microphone client.name self.client.host
        email.subject user.email.domain phone_model is_mobile user.tool.name id_cliente _ ç
        Channel.EMAIL user_by_email""",
}


@pytest.mark.parametrize("kind", FIELDS)
def test_fields(kind):
    names = FIELDS[kind].split()
    assert {name: personal_field(name) for name in names} == dict.fromkeys(names, kind)
