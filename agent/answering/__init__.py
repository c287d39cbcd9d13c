"""From a draft to a report: checks, then citations."""
