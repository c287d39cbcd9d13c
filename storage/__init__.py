"""Tables, migrations and one small store per subject, on SQLite or PostgreSQL."""

from storage.database import Database, DatabaseError, DatabaseUnavailable
from storage.ledger import Caps, Ledger
from storage.runs import Question, Run, RunStore

__all__ = ["Caps", "Database", "DatabaseError", "DatabaseUnavailable", "Ledger", "Question", "Run", "RunStore"]
