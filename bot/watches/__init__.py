"""Digests and re-asked questions on a schedule. It knows nothing of Slack or the terminal."""
