"""The Python reader: an evaluator over partly known values."""
