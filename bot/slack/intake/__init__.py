"""Where events from Slack enter. They are recorded in the inbox and acknowledged, nothing more."""
