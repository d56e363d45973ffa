"""Recognises personal data by the name of the field that holds it."""

from functools import lru_cache

from prefixlint.model.words import ENUMERATIONS, NOT_THE_VALUE, name_words, vocabulary

EMAIL = "an email address"
PHONE = "a phone number"
NAME = "a person's name"
ADDRESS = "a postal address"
IP = "an IP address"
CARD = "a card number"
ACCOUNT = "a bank account number"
SSN = "a social security number"
CPF = "a CPF"
NATIONAL_ID = "a national id"
_LONGEST_ENDING = 3  # Words.


_PESSOAS = vocabulary(
    "aluno candidato cliente comprador contato funcionario paciente pessoa titular usuario"
)
_PEOPLE = _PESSOAS | vocabulary(
    """applicant buyer caller candidate cardholder contact customer employee guest member passenger
    patient person recipient student subscriber user visitor"""
)
_THINGS = ENUMERATIONS | vocabulary(
    """admin agent app assistant bind bot branch class cluster company container db default
    deployment dns empresa file font func function gateway host local model module node noreply org
    organization package pod project provider proxy repo repository server service servidor smtp
    suporte support system table task team tenant tool vm worker"""
)
_FIELDS = {
    ending: kind
    for kind, endings in {
        EMAIL: "email emails emailaddress emailaddr mailaddress mailaddr",
        PHONE: """phone telephone cellphone mobilephone phonenumber phoneno phonenum mobilenumber
            msisdn telefone celular fone whatsappnumber numerowhatsapp""",
        NAME: """fullname firstname lastname givenname familyname middlename legalname realname
            maidenname surname nomecompleto primeironome nomesocial sobrenome""",
        ADDRESS: """streetaddress homeaddress postaladdress mailingaddress shippingaddress
            billingaddress deliveryaddress endereco enderecoentrega enderecocobranca
            enderecoresidencial enderecocompleto logradouro""",
        IP: "ip ipaddress ipaddr ipvaddress clientip remoteaddr remoteaddress forwardedfor",
        CARD: "cardnumber creditcard debitcard ccnumber numerocartao cartaocredito",
        ACCOUNT: "iban",
        SSN: "ssn socialsecuritynumber",
        CPF: "cpf cpfnumber cpfcnpj",
        NATIONAL_ID: "nationalid passportnumber passaporte",
    }.items()
    for ending in endings.split()
}
# These hold personal data only when they belong to a person.
_FIELDS_OF_PEOPLE = {
    **dict.fromkeys(("name", "nome", "displayname"), NAME),
    **dict.fromkeys(("address", "street", "rua"), ADDRESS),
    **dict.fromkeys(("mobile", "tel", "whatsapp"), PHONE),
    **dict.fromkeys(("passport", "rg", "taxid"), NATIONAL_ID),
    "mail": EMAIL,
}


@lru_cache(maxsize=65536)
def personal_field(dotted_name: str) -> str | None:
    """The kind of personal data that a variable, attribute or key of this name holds."""
    words = name_words(dotted_name)
    own = name_words(dotted_name.rpartition(".")[2])
    if len(own) > 1 and own[-1] in _PESSOAS:  # Portuguese puts the owner last: `nome_do_cliente`.
        words = (own[-1], *own[:-1])
    if words[-3:] in (("request", "client", "host"), ("req", "client", "host")):
        return IP
    for length in range(min(len(words), _LONGEST_ENDING), 0, -1):
        ending = "".join(words[-length:])
        owner = words[-length - 1] if len(words) > length else ""
        kind = _FIELDS.get(ending) or (_FIELDS_OF_PEOPLE.get(ending) if owner in _PEOPLE else None)
        if kind:
            is_personal = owner not in _THINGS and NOT_THE_VALUE.isdisjoint(own[:-length])
            return kind if is_personal else None
    return None
