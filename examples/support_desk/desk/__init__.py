"""A ferry line's support desk."""
