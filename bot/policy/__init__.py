"""The limits that the operator and each channel set. agent/research/limits.py enforces those of a run."""
