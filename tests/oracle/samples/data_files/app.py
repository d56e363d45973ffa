import os
import tomllib
from pathlib import Path

import yaml
from openai import OpenAI

HERE = Path(__file__).resolve().parent
with (HERE / "settings.toml").open("rb") as file:
    SETTINGS = tomllib.load(file)
PROMPTS = yaml.safe_load((HERE / "prompts.yaml").read_text())


def ask(question):
    system = PROMPTS["desk"]["system"].format(region=os.getenv("REGION"))
    system += (HERE / "policy.txt").read_text(encoding="utf-8") + SETTINGS["desk"]["closing"]
    turns = [
        {"role": "system", "content": system},
        *PROMPTS["desk"]["examples"],
        {"role": "user", "content": PROMPTS["desk"]["user"].format(question=question)},
    ]
    return OpenAI().chat.completions.create(model=SETTINGS["model"], messages=turns)
