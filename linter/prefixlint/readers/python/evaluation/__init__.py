"""Follows code over partly known values. Nothing is run: every step is our own model of it."""
