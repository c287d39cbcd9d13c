"""Reads what a Slack message says. Pure functions."""
