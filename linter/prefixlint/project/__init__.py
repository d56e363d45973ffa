"""A project on disk: its configuration, its files, and one run over them."""
