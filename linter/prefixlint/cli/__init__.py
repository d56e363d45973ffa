"""The command line. Commands import their machinery late, to start quickly."""
