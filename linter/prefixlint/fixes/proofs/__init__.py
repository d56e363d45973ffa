"""What makes a fix safe. A proof reads one file's syntax, and fails on all that it does not know.

The analysis says which fix a finding has. It follows only some callers, so its silence about
other uses proves nothing.
"""
