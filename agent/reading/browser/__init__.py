"""Chromium, for pages that are empty until their scripts have run."""
