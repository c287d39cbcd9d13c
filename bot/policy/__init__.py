"""A channel's limits, and who may change them. Only the hourly one is enforced here; see docs/architecture.md."""
