"""Moments that outlast a process: the outbox's last reading of the clock, and the time that a restore skipped."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table("moments", sa.Column("name", sa.Text, primary_key=True), sa.Column("at", sa.Double, nullable=False))
