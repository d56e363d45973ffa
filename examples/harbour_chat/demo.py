"""Twelve questions, with a storm from the seventh."""

from chat import answer
from stand_ins import notices, offline_client

client, office = offline_client(), notices(calm_for=6)
for topic in ("lanes", "lockers", "dogs", "prams", "parcels", "fares") * 2:
    answer(client, lambda: next(office), f"What should I know about {topic}?")
