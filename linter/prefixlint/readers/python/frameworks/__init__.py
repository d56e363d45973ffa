"""Adapters that say what each framework sends. Tests hold them against the real libraries."""
