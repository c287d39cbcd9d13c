"""The `footnote serve` process: its wiring and its HTTP endpoints."""
