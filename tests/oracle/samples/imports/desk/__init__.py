from .wording import system_text

__all__ = ["system_text"]
