"""The checks that a draft must pass to become the answer."""
