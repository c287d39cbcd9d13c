"""Where replies leave: outbox.py stores each one, and sender.py sends it."""
