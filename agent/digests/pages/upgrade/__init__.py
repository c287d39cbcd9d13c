"""The first check of a page that an earlier version stored as lines, which its readers wrote in another way."""
