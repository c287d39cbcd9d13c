"""What Slack, the terminal and the exports share: one wording of a report, and the cleaning of its text and links."""
