"""The runtime of the local models."""
