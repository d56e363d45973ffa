from dataclasses import dataclass, field
from enum import Enum, StrEnum


class Model(Enum):
    FAST = "gpt-5.4-mini"


class Tone(StrEnum):
    DRY = "dry"
    WARM = "warm"


@dataclass(frozen=True)
class Persona:
    title: str
    tone: Tone = Tone.DRY
    languages: list[str] = field(default_factory=lambda: ["English", "Portuguese"])

    def describe(self):
        return f"You are the {self.title}. Be {self.tone}, in {' or '.join(self.languages)}."
