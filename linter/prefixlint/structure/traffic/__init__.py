"""Measures the prompts of the code in recorded requests."""
