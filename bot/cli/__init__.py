"""The `footnote` command and its terminal output."""
