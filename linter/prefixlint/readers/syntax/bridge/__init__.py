"""Reads Python that is newer than the host, through libcst, into the host's `ast` nodes.

libcst is slow to import, so this file, `scanning` and `limits` do not import it.
"""
