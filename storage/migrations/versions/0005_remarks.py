"""What somebody said after their thumbs down, and the message that they said it in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("votes", sa.Column("remark", sa.Text))
    op.add_column("votes", sa.Column("remark_ts", sa.Text))
