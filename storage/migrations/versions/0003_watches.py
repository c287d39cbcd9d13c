"""Watches and what they have reported."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
