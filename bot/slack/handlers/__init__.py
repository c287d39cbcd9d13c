"""What each recorded event leads to. routing.py chooses the handler."""
