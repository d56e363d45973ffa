from openai import OpenAI

DEFAULTS = {"model": "gpt-5.4", "instructions": "Be thorough.", "service_tier": "flex"}


def send(turns, **options):
    request = {**DEFAULTS, **options} | {"input": turns}
    request.setdefault("prompt_cache_options", {"ttl": "12h"})
    request.pop("service_tier")
    return OpenAI().with_options(timeout=5).responses.create(**request)
