"""Runs every sample on the real SDK and prints the bodies. The argument picks clock and inputs."""

import datetime
import importlib
import json
import os
import sys
import time
from pathlib import Path

from wire import intercepted

SAMPLES = Path(__file__).parent / "samples"
QUESTIONS = [["Any cabins left?", "Bicycles too?"], ["Can I rebook?", "Does it cost more?"]]


def set_clock(start):
    """Each reading is a minute and a second after the one before."""
    readings = iter(range(start, start + 40_000, 61))

    class Moment(datetime.datetime):
        @classmethod
        def now(cls, tz=None):
            return cls.fromtimestamp(next(readings), tz)

    class Day(datetime.date):
        @classmethod
        def today(cls):
            return cls.fromtimestamp(next(readings))

    datetime.datetime, datetime.date = Moment, Day
    time.time = lambda: float(start)


def run(folder, questions):
    sys.path.insert(0, str(folder))
    with intercepted() as sent:
        ask = importlib.import_module("app").ask
        for question in questions:
            ask(question)
    sys.path.remove(str(folder))
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(folder)):
            del sys.modules[name]
    return sent


def main(number):
    importlib.import_module("openai.resources")  # Its models need the real `datetime`.
    os.environ.update(REGION=["north", "south"][number], TZ="UTC")
    set_clock(1_800_000_000 + number * 34_567_890)
    folders = sorted(app.parent for app in SAMPLES.glob("*/app.py"))
    print(json.dumps({folder.name: run(folder, QUESTIONS[number]) for folder in folders}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
