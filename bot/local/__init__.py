"""Runs that are made on this machine, for the terminal and for other assistants: their store, budget and history."""
