"""Models of the built-in types, the standard library and template engines."""
