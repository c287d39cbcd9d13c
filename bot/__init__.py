"""Footnote as a program: the Slack bot and the command line."""
