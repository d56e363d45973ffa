"""How each vendor renders and caches a request, as dated data."""
