"""Rules on what goes into the cache key, and on secrets."""
