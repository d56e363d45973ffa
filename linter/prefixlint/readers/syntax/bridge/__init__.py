"""Reads Python that is newer than the host, through libcst, into the host's `ast` nodes.

libcst is slow to import, so `scanning` and `limits`, which run ahead of it, do not import it.
"""
