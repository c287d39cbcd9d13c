"""Prometheus metrics. Counters and histograms are this worker's; the gauges are the whole deployment's."""

from prometheus_client import Counter, Gauge, Histogram

QUESTIONS = Counter("footnote_questions", "Questions received", ["admission"])
RUNS = Counter("footnote_runs", "Runs finished", ["status"])
RUN_SECONDS = Histogram(
    "footnote_run_seconds", "From question to outcome, waiting included", buckets=(1, 2, 5, 10, 20, 60, 180, 600)
)
ACK_SECONDS = Histogram(
    "footnote_ack_seconds", "Time taken to acknowledge Slack", buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3)
)
SLACK_SENDS = Counter("footnote_slack_sends", "Attempts to send a message", ["result"])
TAKEOVERS = Counter("footnote_takeovers", "Workflows taken over from dead workers")
UNFINISHED = Gauge("footnote_unfinished_runs", "Runs that have no outcome yet", ["status"])
UNFINISHED_CHECKS = Gauge("footnote_unfinished_checks", "Watches whose check is waiting or under way")
UNSENT = Gauge("footnote_unsent_messages", "Messages waiting in the outbox")
WORKERS = Gauge("footnote_workers", "Workers that are alive")
MONTH_SPEND = Gauge("footnote_month_spend_usd", "Dollars spent or reserved this month")
