"""One reader for each format. `recognition.py` picks among them by shape."""
