"""Rewrites that remove findings, and the writing of them."""
