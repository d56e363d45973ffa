"""Watches the LLM requests of a running program.

This package is loaded into other people's environments, under another name. So it imports only
the standard library and itself, by relative imports, and it runs on Python 3.8.
"""
