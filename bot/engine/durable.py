"""The only module that knows DBOS: named workflows whose steps are checkpointed as JSON text."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import structlog
from dbos import DBOS, Serializer, SetWorkflowID

from agent.host import Branch
from bot.engine.checkpoints import POSTGRES_SCHEMA, checkpoint_damage, checkpoint_file, delete_file
from storage import Database, DatabaseError, is_damage, why_unwritable

log = structlog.get_logger()

# Constant, because DBOS resumes only workflows of its own version: a new one would strand them on upgrade.
APPLICATION_VERSION = "footnote"
CHECKPOINT_FORMAT = 1
MAX_RECOVERIES = 25
GIVEN_UP = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
ENDED = ["SUCCESS", "ERROR", "CANCELLED", GIVEN_UP]


class DurableSteps:
    """`agent.host.Steps` inside a workflow."""

    def __init__(self) -> None:
        self.replayed = False
        """Whether any step was answered from a checkpoint, or found another's checkpoint in its place."""

    async def run(self, name: str, branches: Sequence[Branch]) -> list[str]:
        # Numbers are drawn here, in list order, so a replay matches them whichever branch is quickest.
        reserved = [DBOS.reserve_step() for _ in branches]
        tasks = [asyncio.ensure_future(self._one(name, *pair)) for pair in zip(reserved, branches, strict=True)]
        try:
            return list(await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()

    async def one(self, name: str, branch: Branch) -> str:
        return (await self.run(name, [branch]))[0]

    async def _one(self, name: str, reservation: Any, branch: Branch) -> str:
        executed = False

        async def step() -> str:
            nonlocal executed
            executed = True
            return await branch()

        try:
            return await reservation.run_async({"name": name}, step)
        finally:
            self.replayed |= not executed


Workflow = Callable[[str, DurableSteps], Awaitable[None]]


class Workflows:
    def __init__(self, database: Database, worker: str) -> None:
        self._database, self.worker = database, worker
        self._functions: dict[str, Workflow] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._entry: Any = None
        self._closing = False

    def register(self, name: str, function: Workflow) -> None:
        """`function(argument, steps)` is replayed after a crash, so outside `steps` it must be deterministic."""
        self._functions[name] = function

    async def start(self, name: str, workflow_id: str, argument: str) -> None:
        """Does nothing if that id is under way on any worker.

        Ended workflows are purged within seconds, and their ids can then be started again: whether work is still to
        be done is for the caller's own table to say.
        """
        with SetWorkflowID(workflow_id):
            await DBOS.start_workflow_async(self._entry, name, argument)

    def launch(self) -> None:
        """Connect, and resume what this worker left unfinished. Workflows run on the calling event loop."""
        file = checkpoint_file(path) if (path := self._database.path) else None
        try:
            if file and (damage := checkpoint_damage(file)):
                # Its runs start over. No copy is kept, as it holds text that `forget` could not reach.
                log.warning("checkpoints_discarded", file=str(file), reason=damage)
                delete_file(file)
            self._launch(file)
        except (OSError, sqlite3.Error, sa.exc.SQLAlchemyError) as error:
            reason = str(getattr(error, "orig", error)).partition("\n")[0]
            if file:
                why = why_unwritable(file.parent) or f"{reason}. Delete {file}: unfinished runs then start over."
            else:
                why = f"{reason}. The database's user must be able to create and use the schema {POSTGRES_SCHEMA}."
            raise DatabaseError(f"The checkpoints cannot be opened: {why}") from None

    def _launch(self, file: Path | None) -> None:
        @DBOS.workflow(name="footnote", max_recovery_attempts=MAX_RECOVERIES)
        async def entry(name: str, argument: str) -> None:
            await self._execute(name, argument)

        self._entry = entry
        config: Any = {
            "name": "footnote",
            "application_version": APPLICATION_VERSION,
            "executor_id": self.worker,
            "serializer": _VersionedJson(),
            "log_level": "ERROR",
            "sys_db_pool_size": 8,
        }
        if file:
            config["system_database_engine"] = _sqlite_engine(file)
            config["system_database_url"] = f"sqlite:///{file}"
        else:
            config["system_database_url"] = self._database.url.render_as_string(hide_password=False)
            config["dbos_system_schema"] = POSTGRES_SCHEMA
        # With a handler in place DBOS adds none of its own, and its lines go through our log's redaction.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        DBOS(config=config)
        DBOS.launch()

    async def suspend(self) -> None:
        """Interrupt every workflow without giving it an outcome, so that it resumes from its last checkpoint."""
        self._closing = True
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)

    def close(self) -> None:
        DBOS.destroy(destroy_registry=True)

    async def known(self, workflow_ids: list[str]) -> set[str]:
        """Those that were started and are not purged yet."""
        return {found.workflow_id for found in await _list(workflow_ids=workflow_ids)} if workflow_ids else set()

    async def owners(self) -> set[str]:
        """The workers that have workflows under way."""
        return {found.executor_id for found in await _list(status="PENDING") if found.executor_id}

    async def are_damaged(self) -> bool:
        """Whether SQLite can no longer read the checkpoints. The next start discards them."""
        try:
            await self.owners()
        except sa.exc.DatabaseError as error:
            return is_damage(error.orig)
        return False

    async def take_over(self, dead: Collection[str]) -> int:
        return len(await DBOS.recover_workflows_async(list(dead)))

    async def ended(self) -> dict[str, bool]:
        """Workflows that will not run again, and for each whether it was given up for crashing too often."""
        return {found.workflow_id: found.status == GIVEN_UP for found in await _list(status=ENDED, limit=500)}

    async def delete(self, workflow_ids: list[str]) -> None:
        if workflow_ids:
            await DBOS.delete_workflows_async(workflow_ids)

    async def _execute(self, name: str, argument: str) -> None:
        task = asyncio.current_task()
        if self._closing or task is None:
            raise asyncio.CancelledError
        self._tasks.add(task)
        try:
            await self._functions[name](argument, DurableSteps())
        except Exception:
            log.exception("workflow_failed", workflow=name)
        finally:
            self._tasks.discard(task)


async def _list(**filters: Any) -> list[Any]:
    return await DBOS.list_workflows_async(load_input=False, load_output=False, **filters)


def _sqlite_engine(path: Path) -> sa.Engine:
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    engine = sa.create_engine(f"sqlite:///{path}", pool_size=8, hide_parameters=True, connect_args={"timeout": 30})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = "IMMEDIATE"
        # A power cut may lose the last checkpoints, which only repeats their steps.
        for pragma in ("foreign_keys=ON", "secure_delete=ON", "synchronous=NORMAL"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


class _VersionedJson(Serializer):
    def name(self) -> str:
        return "footnote_json"

    def serialize(self, data: Any) -> str:
        if isinstance(data, BaseException):
            return json.dumps({"format": CHECKPOINT_FORMAT, "error": f"{type(data).__name__}: {data}"})
        return json.dumps({"format": CHECKPOINT_FORMAT, "value": data})

    def deserialize(self, serialized_data: str) -> Any:
        checkpoint = json.loads(serialized_data)
        if checkpoint["format"] != CHECKPOINT_FORMAT:
            raise ValueError(f"checkpoint format {checkpoint['format']} is not known to this version")
        return RuntimeError(checkpoint["error"]) if "error" in checkpoint else checkpoint["value"]
