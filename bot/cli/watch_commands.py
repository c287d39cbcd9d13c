"""Watches on the command line. Its own are run and printed here; a Slack channel's are left to the bot."""

import asyncio
import json
import os
import uuid
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import typer
from filelock import FileLock, Timeout
from rich.console import Console

from agent import Researcher
from agent.digests.digest import Digest
from agent.digests.subject import Followed, Subject
from agent.failure import Failure
from agent.host import Host
from agent.text.asker_language import asker_language
from agent.text.messages import in_language, translate
from bot.cli.setup_bar import SetupBar
from bot.cli.watch_output import digest_as_json, history_as_json, print_digest, print_history
from bot.local.files import read_file
from bot.local.store import erasure_of, terminal_budget
from bot.policy.channels import policy_from
from bot.presentation.text import one_line
from bot.settings import Settings
from bot.watches import checking
from bot.watches.describing import confirmation, details_of, overview
from bot.watches.errors import WatchError
from bot.watches.manager import WatchManager
from bot.watches.parsing.commands import Change, Control, Create, ListWatches, Reschedule, Show, parse
from bot.watches.watch import Watch
from storage import OPERATOR, TERMINAL, WATCHES, Check, Ledger, Question, RunStore, run_id_for


@dataclass
class TerminalWatches:
    settings: Settings
    manager: WatchManager
    channel: str
    zone: str
    as_json: bool = False
    as_of: date | None = None
    failed: bool = False
    """A check could not be made."""

    async def execute(self, words: str) -> None:
        match command := self._audit_of_file(words) or parse(f"watch {words}", self.zone):
            case Create():
                with in_language(asker_language(words)):
                    await self._create(command)
            case Change():
                saved = await self.manager.change(self.channel, command.number, command.amendment, command.requested)
                self._show(saved.watch, *confirmation(saved))
            case Show():
                watch = await self.manager.numbered(self.channel, command.number)
                tracks = (await self.manager.store.memory(watch.id)).figures.tracks
                self._show(watch, *overview(watch), more=history_as_json(tracks))
                if not self.as_json:
                    print_history(watch, tracks, Console())
            case Reschedule():
                watch = await self.manager.reschedule(self.channel, command.number, command.requested)
                now = translate(
                    "Watch {number} now runs {schedule}.", number=watch.number, schedule=watch.schedule.spoken
                )
                self._show(watch, f"{now} {watch.next_run}")
            case Control():
                await self._control(command)
            case ListWatches():
                watches = await self.manager.in_channel(self.channel)
                for watch in watches:
                    details = [
                        f"{watch.schedule.spoken}. {watch.next_run}",
                        *details_of(watch.spec.subject),
                        watch.last_check,
                    ]
                    self._show(watch, f"{watch.number}. {watch.title}", *(f"   {line}" for line in details))
                if not watches and not self.as_json:
                    typer.echo(
                        translate("No watches yet. Start one like this:")
                        + " footnote watch EU AI Act every weekday at 8:00"
                    )
            case _:
                raise WatchError(
                    "Name a topic and a schedule, or see `footnote watch --help`. For one answer, use `footnote ask`."
                )

    def _audit_of_file(self, words: str) -> Create | None:
        """Only here can a watch follow a file. Its name may have spaces."""
        first, *rest = words.split(" ")
        for count in range(len(rest), 0, -1) if first.lower() == "audit" and self.channel == TERMINAL else ():
            if os.path.isfile(path := Path(" ".join(rest[:count])).expanduser()):
                command = parse(" ".join(["watch audit https://file.example/", *rest[count:]]), self.zone)
                assert isinstance(command, Create)
                followed = [Followed(kind="address", name=path.resolve().as_uri())]
                return replace(command, subject=Subject(topic=path.name, followed=followed, audit=True))
        return None

    async def _create(self, command: Create) -> None:
        saved = await self.manager.create(self.channel, OPERATOR, command.spec(self.zone), command.requested)
        by_cron = translate("Due checks run when you call `footnote watch due`, by cron or with --wait.")
        self._show(saved.watch, *confirmation(saved), *[by_cron] * (self.channel == TERMINAL))

    async def _control(self, command: Control) -> None:
        manager = self.manager
        watch = await manager.numbered(self.channel, command.number)
        if command.verb == "run":
            await manager.request_check(
                Check(id=f"{watch.id}:{uuid.uuid4().hex}", watch_id=watch.id, asked_by=OPERATOR)
            )
            if self.channel == TERMINAL:
                await self.run_checks(watch)
            else:
                queued = translate(
                    "The bot will check watch {number} and report in {channel}.",
                    number=watch.number,
                    channel=self.channel,
                )
                self._show(watch, queued)
        elif command.verb == "delete":
            await erasure_of(self.settings, manager.database).delete_watch(watch)
            deleted = translate("Deleted watch {number}, {title}.", number=watch.number, title=watch.title)
            self._show(watch.model_copy(update={"state": "deleted"}), deleted)
        else:
            watch = await (manager.pause if command.verb == "pause" else manager.resume)(self.channel, command.number)
            named = translate("Watch {number}, {title}.", number=watch.number, title=watch.title)
            self._show(watch, f"{named} {watch.next_run}")

    async def run_checks(self, only: Watch | None = None) -> None:
        """All that are due, or those of one watch. Commands that overlap, as cron's may, take turns."""
        self.settings.data_dir.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.settings.data_dir / "watches.lock", blocking=False)
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                await asyncio.sleep(0.5)
        try:
            checks = await (
                self.manager.store.checks(only.id) if only else self.manager.checks_to_run(in_terminal=True)
            )
            if checks:
                async with Researcher(self.settings, cache_dir=self.settings.cache_dir) as researcher:
                    researcher.finder.models.setup.show = SetupBar().show
                    researcher.sources.clock = self.manager.clock
                    for check in checks:
                        if watch := await self.manager.get(check.watch_id):
                            with in_language(watch.spec.language):
                                await self._run(researcher, check, watch)
        finally:
            lock.release()

    async def _run(self, researcher: Researcher, check: Check, watch: Watch) -> None:
        manager, database = self.manager, self.manager.database
        policy, ledger = policy_from(self.settings, {}), Ledger(database)
        host = Host(budget=terminal_budget(self.settings, database, manager.clock), clock=manager.clock)
        request = policy.request("", watch.spec.depth, id=check.id, as_of=self.as_of)
        today, subject = checking.today_for(watch, manager), watch.spec.subject
        files = [Path(url2pathname(urlsplit(url).path)) for url in subject.addresses if url.startswith("file:")]
        page = await read_file(files[0], researcher.reader) if subject.audit and files else None
        if isinstance(page, Failure):
            digest = checking.failed(
                watch, today, translate("I could not read the document ({reason}).", reason=page.detail)
            )
        else:
            request.documents = [page] if page else []
            digest = await checking.check(researcher, manager, watch, request, host, today)
        if digest.report:
            digest.report.id = run_id_for(TERMINAL, check.id)
        self.failed |= digest.failure is not None
        if digest.stories or digest.failure or digest.gaps or check.asked_by or self.settings.watch_quiet_days:
            self._print(watch, digest)
        async with database.write(WATCHES):
            if not await manager.store.end_check(check.id):
                return
            health = await manager.record(watch, digest)
            await ledger.count_run(TERMINAL, digest.usage.searches, manager.clock())
            if digest.stories:
                report = digest.as_report()
                question = Question(
                    channel=TERMINAL,
                    thread_ts=f"watch-{watch.number}",
                    ts=check.id,
                    user=OPERATOR,
                    text=report.question,
                )
                await RunStore(database).record(question, report, manager.clock())
        if health == "recovered":
            typer.echo(translate("Watch {number} is working again.", number=watch.number), err=True)

    def _print(self, watch: Watch, digest: Digest) -> None:
        if self.as_json:
            typer.echo(json.dumps(digest_as_json(watch, digest), ensure_ascii=False))
        else:
            print_digest(watch, digest, Console())

    def _show(self, watch: Watch, *lines: str, more: dict[str, Any] | None = None) -> None:
        if self.as_json:
            facts = watch.model_dump(
                mode="json", include={"number", "channel", "state", "next_due", "checked_at", "result"}
            )
            facts |= {"topic": watch.title, "schedule": str(watch.schedule), "details": details_of(watch.spec.subject)}
            typer.echo(json.dumps(facts | (more or {}), ensure_ascii=False))
        else:
            typer.echo("\n".join(line[: len(line) - len(line.lstrip())] + one_line(line) for line in lines))
