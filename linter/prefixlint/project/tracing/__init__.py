"""From the wire to the source: which line of the project wrote what a log shows."""
