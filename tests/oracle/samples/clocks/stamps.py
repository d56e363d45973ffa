from datetime import datetime

STARTED = datetime.now().isoformat()


def stamp():
    return datetime.now().strftime("%d %B %H:%M")
