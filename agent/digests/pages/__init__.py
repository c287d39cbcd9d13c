"""Followed pages: what changed in substance from one check to the next, and where."""
