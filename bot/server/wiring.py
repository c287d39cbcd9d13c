"""The one place where the parts of a worker are built and handed to each other."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from slack_bolt.async_app import AsyncApp

from agent import Researcher
from bot.engine.answering import Answering
from bot.engine.dispatcher import Dispatcher
from bot.engine.durable import Workflows
from bot.engine.questions import Questions
from bot.engine.scrubbing import Scrubber
from bot.engine.upkeep import Upkeep
from bot.erasure import Erasure
from bot.policy.channels import Policies
from bot.settings import Settings
from bot.slack.blocks.watches import MENU
from bot.slack.connection import TokenCheck, secret_text
from bot.slack.context.attachments import Attachments
from bot.slack.context.check_material import Materials
from bot.slack.context.prepare import Preparer
from bot.slack.context.run_files import RunFiles
from bot.slack.handlers.answer_actions import AnswerActions
from bot.slack.handlers.app_messages import AppMessages
from bot.slack.handlers.asking import Asking
from bot.slack.handlers.audits import Audits
from bot.slack.handlers.budget_warning import BudgetWarning
from bot.slack.handlers.channel_settings import ChannelSettings
from bot.slack.handlers.fact_check import FactChecks
from bot.slack.handlers.forget import Forgetting
from bot.slack.handlers.held_searches import HeldSearches
from bot.slack.handlers.home import Home
from bot.slack.handlers.messages import Messages
from bot.slack.handlers.routing import Router
from bot.slack.handlers.usage import UsageReports
from bot.slack.handlers.watch_answer import WatchAnswer
from bot.slack.handlers.watch_commands import WatchCommands
from bot.slack.handlers.watch_offers import WatchOffers
from bot.slack.handlers.watch_requests import WatchRequests
from bot.slack.intake import listeners
from bot.slack.intake.app import bolt_app
from bot.slack.intake.inbox import Inbox
from bot.slack.intake.message_filter import MessageFilter
from bot.slack.outbox.calls import SlackCalls
from bot.slack.outbox.digest_replies import SlackDigestReplies
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.question_replies import SlackReplies
from bot.slack.outbox.sender import Sender
from bot.slack.workspace.workspace import Workspace
from bot.watches.delivery import DigestDelivery
from bot.watches.manager import WatchManager
from bot.watches.workflow import WORKFLOW, CheckWorkflow
from storage import Database


@dataclass(frozen=True)
class Tick:
    """Runs on every worker: at start-up, every so many seconds, and when woken. An error ends only that turn."""

    seconds: float
    turn: Callable[[], Awaitable[None]]
    wake: asyncio.Event | None = None


@dataclass(frozen=True)
class Worker:
    """What process.py starts and stops. No part is given this object."""

    app: AsyncApp
    ticks: list[Tick]
    questions: Questions
    workflows: Workflows
    upkeep: Upkeep
    sender: Sender
    token: TokenCheck


def build_worker(
    name: str, settings: Settings, database: Database, researcher: Researcher, workspace: Workspace, calls: SlackCalls
) -> Worker:
    """Starts nothing."""
    me, policies, workflows = workspace.identity, Policies(database, settings), Workflows(database, name)
    outbox, token = Outbox(database), TokenCheck(workspace.client)
    sender = Sender(outbox, calls, token, settings, name)
    sees_images = bool(researcher.models and researcher.models.main.sees_images)
    attachments = Attachments(workspace.client, researcher.reader, sees_images)
    erasure = Erasure(database, workspace.is_internal)

    questions = Questions(database, policies, SlackReplies(outbox), settings)
    preparer = Preparer(database, workspace, attachments, policies, outbox)
    answering = Answering(
        questions, workflows, researcher, preparer.prepare, partial(RunFiles, attachments), me.link_to_question
    )
    upkeep = Upkeep(questions, answering)

    watches = WatchManager(database, settings, database.clock)
    delivery = DigestDelivery(watches, SlackDigestReplies(outbox, me, settings.digest_stories))
    checks = CheckWorkflow(delivery, workflows, researcher, policies, workspace)
    workflows.register(WORKFLOW, checks.run)

    asking = Asking(database, questions, attachments, workspace, outbox, researcher.has_model)
    answers = AnswerActions(database, questions, workspace, outbox)
    materials = Materials(database, workspace, attachments, outbox)
    fact_checks = FactChecks(database, questions, workspace, materials, outbox)
    forgetting = Forgetting(database, questions, erasure, workspace, outbox)
    held = HeldSearches(database, questions, outbox)
    channel_settings = ChannelSettings(database, policies, workspace, outbox)
    is_free = not (researcher.has_model or settings.has_paid_search)
    usage = UsageReports(database, policies, workspace, outbox, is_free)
    commands = WatchCommands(watches, erasure, policies, workspace, outbox)
    home = Home(database, workspace, usage, commands, outbox, researcher.library)
    offers = WatchOffers(commands, asking, outbox)
    watch_answer = WatchAnswer(database, commands, researcher, workspace, outbox)
    buttons = answers, fact_checks, held, channel_settings, offers, watch_answer
    clicks = {action: each.on_click for each in buttons for action in each.ACTIONS} | {MENU: home.on_watch_menu}
    apps = AppMessages(database, workspace, outbox)
    requests = WatchRequests(commands, watch_answer, workspace, outbox)
    audits = Audits(questions, workspace, outbox)
    handlers = asking, answers, audits, fact_checks, forgetting, held, channel_settings, usage, requests
    messages = Messages(database, policies, researcher, outbox, *handlers)
    router = Router(workspace, outbox, apps, asking, messages, fact_checks, forgetting, home, channel_settings, clicks)

    inbox = Inbox(database, outbox, router.route)
    app = bolt_app(workspace.client, me, secret_text(settings.slack_signing_secret))
    listeners.register(app, inbox, MessageFilter(database, workspace, inbox, asking), router)
    app.event("app_uninstalled")(token.check)
    app.event("tokens_revoked")(token.check)

    # Only on PostgreSQL can another process change the queue or the outbox in a hurry.
    poll = 1.0 if database.is_sqlite else 0.25
    ticks = [
        Tick(1, inbox.work),
        Tick(poll, Dispatcher(questions, answering, lambda: bool(token.halted)).turn, questions.changed),
        Tick(poll, sender.turn, outbox.changed),
        Tick(settings.watch_tick_seconds, checks.tick),
        Tick(settings.takeover_seconds / 5, upkeep.heartbeat),
        Tick(min(settings.takeover_seconds / 5, 5), upkeep.take_over),
        Tick(2, upkeep.clear_workflows),
        Tick(2, Scrubber(database, settings.cache_dir).turn),
        Tick(5, questions.release_deferred),
        Tick(5, BudgetWarning(database, workspace, outbox).check),
        Tick(10, token.check_if_halted),
        Tick(3600, partial(erasure.expire, settings.retention_days, settings.cache_dir)),
        Tick(3600, upkeep.purge),
    ]
    ticks += [Tick(60, researcher.library.refresh)] if researcher.library else []
    return Worker(app, ticks, questions, workflows, upkeep, sender, token)
