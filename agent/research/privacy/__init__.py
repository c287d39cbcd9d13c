"""Keeps private text out of searches."""
