"""Reads what people type about watches; commands.py is the way in. Pure functions."""
