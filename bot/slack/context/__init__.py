"""Reads what a question needs from Slack: its thread and its attachments."""
