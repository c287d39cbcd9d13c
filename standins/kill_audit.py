"""Compares what Slack, the model and the database saw with what the fault harness is entitled to."""

import json
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.engine.checkpoints import POSTGRES_SCHEMA, checkpoint_file
from standins.towers import Tower, is_answer, is_spinning
from storage import run_id_for
from storage.database import resolve_url

VIOLATIONS = (
    "lost",
    "doubled",
    "wrong_answers",
    "doubled_progress",
    "spinning",
    "misplaced_quotes",
    "repeated_checkpointed_calls",
    "processes_left",
    "unclean_stops",
)


@dataclass
class Asked:
    tower: Tower
    message: object
    kills_before: int

    @property
    def run_id(self):
        return run_id_for(self.message.channel, self.message.ts)


class Records:
    """Plain SQL on a deployment's databases, from outside."""

    def __init__(self, bot):
        self._url = resolve_url(bot.env.get("FOOTNOTE_DATABASE_URL"), bot.data_dir)
        self._file = bot.data_dir / "footnote.db" if self._url.get_backend_name() == "sqlite" else None

    def query(self, sql):
        with self._connect(self._file) as connection:
            result = connection.exec_driver_sql(sql)
            return result.all() if result.returns_rows else []

    def checkpoints(self, sql):
        with self._connect(self._file and checkpoint_file(self._file)) as connection:
            if not self._file:
                connection.exec_driver_sql(f"SET search_path = {POSTGRES_SCHEMA}")
            result = connection.exec_driver_sql(sql)
            return result.all() if result.returns_rows else []

    def reports(self):
        return {id_: json.loads(text) for id_, text in self.query("SELECT id, report FROM runs WHERE status = 'done'")}

    def model_calls_saved(self):
        """By run: how many of its model calls a restart must not repeat."""
        calls = Counter()
        for workflow, output in self.checkpoints("SELECT workflow_uuid, output FROM operation_outputs"):
            step = json.loads(json.loads(output)["value"] or "{}") if output else {}
            calls[workflow.split(":")[1]] += step.get("spend", {}).get("calls", 0) if isinstance(step, dict) else 0
        return dict(calls) | {id_: report["usage"]["model_calls"] for id_, report in self.reports().items()}

    @contextmanager
    def _connect(self, file):
        engine = sa.create_engine(f"sqlite:///{file}?timeout=60" if file else self._url, poolclass=sa.NullPool)
        with engine.begin() as connection:
            yield connection


@dataclass
class Audit:
    slack: object
    model: object
    records: Records
    asked: list[Asked] = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)
    _crashes: list[tuple[int, dict[str, int]]] = field(default_factory=list)

    def note_crash(self):
        saved = self.records.model_calls_saved()
        self._crashes.append((len(self.model.requests), saved))
        finished = self.records.reports()
        self.counts["runs_interrupted"] += len(saved.keys() - finished.keys())
        self.counts["checkpointed_calls_at_risk"] += sum(n for id_, n in saved.items() if id_ not in finished)

    def open_questions(self):
        return [each for each in self.asked if not self.slack.find(each.message, is_answer)]

    def settled(self):
        return not self.open_questions() and not any(self.slack.find(each.message, is_spinning) for each in self.asked)

    def result(self):
        counts, reports = Counter(self.counts), self.records.reports()
        for each in self.asked:
            replies = self.slack.replies(each.message)
            answers = [reply for reply in replies if is_answer(reply)]
            counts["lost"] += not answers
            counts["doubled"] += len(answers) > 1
            counts["wrong_answers"] += any(str(each.tower.metres) not in answer.readable for answer in answers)
            counts["doubled_progress"] += len(replies) - len(answers) > 1
            counts["spinning"] += any(map(is_spinning, replies))
            for row in reports.get(each.run_id, {}).get("evidence", []):
                page = f"The {each.tower.name} Tower {each.tower.pages.get(row['url'], '')}"
                counts["quotes_checked"] += 1
                counts["misplaced_quotes"] += " ".join(row["quote"].split()) not in " ".join(page.split())
            counts["repeated_checkpointed_calls"] += self._repeats(each)
        counts["questions"], counts["model_calls"] = len(self.asked), len(self.model.requests)
        return dict(counts) | {name: counts[name] for name in VIOLATIONS}

    def _repeats(self, asked):
        """A run's calls follow one another, so those saved at a crash are its first distinct requests."""
        requests = enumerate(self.model.requests)
        mine = [(position, json.dumps(seen.body)) for position, seen in requests if asked.tower.name in seen.text]
        distinct = list(dict.fromkeys(body for _, body in mine))
        return len(
            {
                position
                for made_before, saved in self._crashes
                for position, body in mine
                if position >= made_before and body in distinct[: saved.get(asked.run_id, 0)]
            }
        )
