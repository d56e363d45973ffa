"""Findings as people and CI systems read them."""
