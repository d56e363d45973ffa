"""Finds the part of a large project that a few named files bear on."""
