"""Finds the requests in logs, cassettes, traces and fixtures."""
