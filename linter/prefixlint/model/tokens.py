"""Estimates how many tokens a text takes."""


def estimate_tokens(text: str) -> int:
    return (len(text) + 3) // 4
