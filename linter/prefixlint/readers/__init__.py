"""Readers turn files into requests. They parse, and never import, run or render."""
