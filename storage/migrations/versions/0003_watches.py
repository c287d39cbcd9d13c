"""Watches and what they have reported."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "watches",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("run_id", sa.Text),
        sa.Column("next_due", sa.Double),
        sa.Column("covered_until", sa.Date),
        sa.Column("checked_at", sa.Double),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("pause_reason", sa.Text, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("failure_told", sa.Boolean, nullable=False),
        sa.Column("notebook", sa.Text),
    )
    op.create_index("watches_by_channel", "watches", ["channel", "number"], unique=True)
    op.create_index("watches_by_due", "watches", ["next_due"])
    op.create_table(
        "watch_checks",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("watch_id", sa.Text, sa.ForeignKey("watches.id"), nullable=False),
        sa.Column("asked_by", sa.Text),
        sa.Column("thread_ts", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("digest", sa.Text),
    )
    op.create_table(
        "watch_stories",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("watch_id", sa.Text, sa.ForeignKey("watches.id"), nullable=False),
        sa.Column("told", sa.Text, nullable=False),
    )
    op.create_index("watch_stories_by_watch", "watch_stories", ["watch_id"])
