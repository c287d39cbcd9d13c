"""The values of the limits, and the hourly one. agent/research/limits.py and storage/ledger.py enforce the others."""
