import re


def options_for(model):
    if re.match(r"gpt-5\.[0-5]", model):
        return {"prompt_cache_retention": "24h"}
    options = {"prompt_cache_options": {"ttl": "12h"}}
    _, version, variant = model.split("-")
    match version:
        case "6.2" | "6.3":
            options["instructions"] = f"Sign as {variant}."
        case _:
            options["instructions"] = "Do not sign."
    return options
