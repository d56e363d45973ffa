"""Recognises requests while code is followed, and turns them into the model."""
