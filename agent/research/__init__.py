"""The research loop: its state, limits, tools, checks and report."""
