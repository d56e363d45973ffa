"""A static linter and prompt-structure analyzer for LLM prompt caching."""
