"""Understands what was asked, by rule: no model is needed for any of it."""
