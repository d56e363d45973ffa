"""Rules on where markers stand."""
