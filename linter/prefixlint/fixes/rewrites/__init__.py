"""One fix to a file. Each has `offer(finding, layout, scope)`, which gives a fix or None."""
