"""A watched figure: finding it, following it from check to check, and telling when it crosses."""
