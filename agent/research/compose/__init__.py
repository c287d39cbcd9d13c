"""From an accepted draft to the report."""
