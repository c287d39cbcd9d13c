"""Checks each claim of a document against the source that it cites."""
