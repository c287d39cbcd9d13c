"""Durable work: the queue of questions, the workflows that answer them, and the process that runs both."""
