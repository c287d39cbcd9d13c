"""The text index of reports, filled with those that are already stored."""

import sqlalchemy as sa
from alembic import op

from agent.memory.index_terms import terms_of
from agent.report import Report
from storage.questions import Question, is_finding

revision = "0006"
down_revision = "0005"

BATCH = 200

_ADD = "INSERT INTO findings_text (rowid, terms) VALUES (new.number, new.terms);"
_DROP = "INSERT INTO findings_text (findings_text, rowid, terms) VALUES ('delete', old.number, old.terms);"
# The terms are already folded and stemmed, so both databases only split them at spaces.
_SEARCH = {
    "sqlite": [
        "CREATE VIRTUAL TABLE findings_text USING fts5(terms, content=findings, content_rowid=number, "
        "columnsize=0, tokenize=\"ascii tokenchars '.'\")",
        f"CREATE TRIGGER findings_added AFTER INSERT ON findings BEGIN {_ADD} END",
        f"CREATE TRIGGER findings_dropped AFTER DELETE ON findings BEGIN {_DROP} END",
        f"CREATE TRIGGER findings_changed AFTER UPDATE ON findings BEGIN {_DROP} {_ADD} END",
    ],
    "postgresql": ["CREATE INDEX findings_text ON findings USING gin (array_to_tsvector(string_to_array(terms, ' ')))"],
}


def upgrade() -> None:
    findings = op.create_table(
        "findings",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, unique=True),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("watch_id", sa.Text),
        sa.Column("terms", sa.Text, nullable=False),
    )
    op.create_index("findings_by_channel", "findings", ["channel", "number"])
    op.create_table(
        "recalls",
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("source_id", sa.Text, primary_key=True),
    )
    op.create_index("recalls_by_source", "recalls", ["source_id"])
    connection = op.get_bind()
    for statement in _SEARCH[connection.dialect.name]:
        connection.exec_driver_sql(statement)
    _fill(connection, findings)


def _fill(connection: sa.Connection, findings: sa.Table) -> None:
    deleted = set(connection.scalars(sa.text("SELECT id FROM watches WHERE state = 'deleted'")))
    following = sa.text(
        "SELECT number, id, channel, question, report FROM runs WHERE report IS NOT NULL AND number > :last "
        f"ORDER BY number LIMIT {BATCH}"
    )
    last = 0
    while runs := connection.execute(following, {"last": last}).all():
        rows, last = [], runs[-1].number
        for run in runs:
            question, report = Question.model_validate_json(run.question), Report.model_validate_json(run.report)
            if is_finding(question, report) and question.watch_id not in deleted:
                terms = " ".join(terms_of(report))
                rows.append({"run_id": run.id, "channel": run.channel, "watch_id": question.watch_id, "terms": terms})
        if rows:
            connection.execute(findings.insert(), rows)
