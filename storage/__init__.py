"""Tables, migrations and one small store per subject, on SQLite or PostgreSQL."""

from storage.channels import ChannelStore, SettingChange
from storage.database import (
    SQLITE_FILE,
    Database,
    DatabaseError,
    DatabaseUnavailable,
    is_damage,
    storable,
    why_unwritable,
)
from storage.findings import FindingIndex
from storage.inbox import HOLD_SECONDS, InboxItem, InboxStore
from storage.ledger import Caps, Ledger, Spent, day_of, month_of
from storage.outbox import OUTBOX, UNSENT, ItemSummary, OutboxItem, OutboxStore, Priority, RateState
from storage.questions import OPERATOR, TERMINAL, HeldDecision, Question, run_id_for
from storage.queue import QUEUE, QueueEntry, RunQueue
from storage.receipts import Receipts
from storage.restores import RestoreGap, RestoreStore
from storage.runs import HISTORY_LENGTH, UNFINISHED, Run, RunStore
from storage.threads import FollowedThread, ThreadStore
from storage.votes import VoteStore
from storage.watches import WATCHES, Check, WatchRow, WatchStore
from storage.workers import WorkerStore
