"""Findings about the run itself. The run reports them, so these files hold only pages."""
