"""Replays logged requests through a simulation of each model's cache."""
