"""Tables, migrations and one small store per subject, on SQLite or PostgreSQL."""

from storage.channels import ChannelStore, SettingChange
from storage.database import SQLITE_FILE, Database, DatabaseError, DatabaseUnavailable, is_damage, why_unwritable
from storage.findings import FindingIndex
from storage.inbox import HOLD_SECONDS, InboxItem, InboxStore
from storage.ledger import Caps, Ledger, Spent, day_of, month_of
from storage.outbox import OUTBOX, UNSENT, ItemSummary, OutboxItem, OutboxStore, Priority, RateState
from storage.queue import QUEUE, QueueEntry, RunQueue
from storage.receipts import Receipts
from storage.restores import RestoreGap, RestoreStore
from storage.runs import (
    HISTORY_LENGTH,
    OPERATOR,
    TERMINAL,
    UNFINISHED,
    HeldDecision,
    Question,
    Run,
    RunStore,
    run_id_for,
    storable,
)
from storage.threads import FollowedThread, ThreadStore
from storage.votes import VoteStore
from storage.watches import WATCHES, Check, WatchRow, WatchStore
from storage.workers import WorkerStore
