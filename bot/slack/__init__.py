"""All that knows Slack. A question goes intake -> handlers -> engine, and every reply through the outbox."""
