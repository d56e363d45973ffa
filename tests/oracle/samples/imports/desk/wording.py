import uuid

from . import facts
from .facts import COMPANY as NAME


def system_text(service, closing="Be brief."):
    return f"You answer {service} questions for {NAME}, {facts.REGION}. [{uuid.uuid4()}] {closing}"
