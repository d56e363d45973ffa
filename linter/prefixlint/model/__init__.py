"""The vocabulary that every other layer shares. It imports nothing of ours."""
