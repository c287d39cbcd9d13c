"""The queue of questions and the durable workflows that answer them. It knows nothing of Slack."""
