"""What Slack, the terminal and the exports share: how a report is described, and safe text and links."""
