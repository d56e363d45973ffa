"""What the readers of YAML and TOML, where people keep prompts, have in common."""

from prefixlint.model.source import Place, Quoted
from prefixlint.model.values import Text, text_of

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000  # Whoever walks the result meets an aliased value at each use.
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"


def quoted_text(text: str, written: Place) -> Text:
    return text_of(text, Quoted(written, text))
