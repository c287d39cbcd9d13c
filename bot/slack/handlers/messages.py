"""Acts on what somebody wrote: a command as it stands, and anything else by its intent."""

import uuid
from dataclasses import dataclass
from typing import cast

from agent import Researcher
from agent.intent.local import marked_intent, read_locally
from agent.request import Intent
from agent.text import addresses_in
from agent.text.messages import translate
from bot.engine.host import LedgerBudget
from bot.export import Format
from bot.policy.channels import Policies
from bot.policy.plain_words import assignment_for
from bot.slack.blocks.help import render_help
from bot.slack.context.check_material import is_checkable
from bot.slack.context.situation import REMARKS, Conversation, conversation_of
from bot.slack.events import Said
from bot.slack.handlers.answer_actions import AnswerActions
from bot.slack.handlers.asking import Asking, too_long
from bot.slack.handlers.audits import WHICH_DOCUMENT, Audits
from bot.slack.handlers.channel_settings import ChannelSettings
from bot.slack.handlers.confirmations import can_confirm, render_confirmation
from bot.slack.handlers.fact_check import WHICH_MESSAGE, FactChecks
from bot.slack.handlers.forget import Forgetting
from bot.slack.handlers.held_searches import ONLY_THE_ASKER, HeldSearches
from bot.slack.handlers.usage import UsageReports
from bot.slack.handlers.watch_requests import WatchRequests
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately
from bot.slack.parsing.commands import Command, CommandName, mistyped_command, parse_command
from bot.watches.parsing.commands import is_about_watches
from storage import Database, Ledger, VoteStore


@dataclass(frozen=True)
class Messages:
    database: Database
    policies: Policies
    researcher: Researcher
    outbox: Outbox
    asking: Asking
    answers: AnswerActions
    audits: Audits
    fact_checks: FactChecks
    forgetting: Forgetting
    held: HeldSearches
    settings: ChannelSettings
    usage: UsageReports
    watches: WatchRequests

    async def on_said(self, said: Said) -> None:
        command = None if said.confirmed or (said.details.attachments and not said.text) else parse_command(said.text)
        if said.confirmed and said.author != said.user:
            await reply_privately(self.outbox, said, translate(ONLY_THE_ASKER))
        elif problem := too_long(said.text):
            await reply(self.outbox, said, problem)
        elif command and not await self._stops_a_digest(said, command):
            await self._on_command(said, command)
        elif said.ts is None and not said.confirmed and (meant := mistyped_command(said.text)):
            # As a question, the slip would be posted for the whole channel.
            hint = translate(
                "Did you mean `{command}`? To have that researched instead, mention me with it.", command=meant
            )
            await reply(self.outbox, said, hint)
        elif not await self.held.on_reply(said):
            talk = await conversation_of(self.database, said)
            if is_about_watches(said.text) and not self._means_the_answer(said, talk):
                await self.watches.commands.on_said(said)
                return
            stopping = Intent(kind="watch_change", action="pause", sure=False) if command else None
            intent = stopping or said.intent or await self._understand(said, talk)
            await self._keep_remark(said, intent, talk)
            await self._on_intent(said, intent, talk)

    async def _stops_a_digest(self, said: Said, command: Command) -> bool:
        """Under one, with no research under way, `stop` can only be about its watch."""
        talk = await conversation_of(self.database, said) if command.name == "stop" and said.in_thread else None
        if not (talk and talk.is_digest and talk.watch_number and all(run.status == "done" for run in talk.runs)):
            return False
        return not await self.watches.workspace.why_not_allowed(said.user, said.channel, said.team)

    def _means_the_answer(self, said: Said, talk: Conversation) -> bool:
        """ "Watch this weekly" begins like the command, but names no topic."""
        if said.confirmed or not (said.in_thread and talk.answer):
            return said.confirmed
        intent = read_locally(said.text, talk.situation(said, addressed=True, in_discussion=False))
        return intent.action == "this" and intent.sure

    async def _understand(self, said: Said, talk: Conversation) -> Intent:
        policy, clock = await self.policies.of(said.channel), self.database.clock
        caps = self.policies.caps(policy.daily_usd)
        budget = LedgerBudget(Ledger(self.database), uuid.uuid4().hex, said.channel, caps, clock)
        situation = talk.situation(said, addressed=True, in_discussion=said.details.read_thread)
        return await self.researcher.understand(said.text, situation, budget, policy.limits("standard").cost_usd)

    async def _keep_remark(self, said: Said, intent: Intent, talk: Conversation) -> None:
        if talk.voted_down and said.ts and said.in_thread and (intent.kind in REMARKS or intent.action == "complaint"):
            await VoteStore(self.database).add_remark(talk.voted_down, said.user, said.ts, said.text)

    async def _on_intent(self, said: Said, intent: Intent, talk: Conversation) -> None:
        match intent.kind:
            case "chatter":
                await self._on_chatter(said, intent, talk)
            case "pleasantry" if intent.action == "thanks" and said.in_thread:
                pass
            case "export":
                await self.answers.on_export(said, cast(Format, intent.action), talk)
            case "watch" if intent.action == "audit" and said.details.attachments and not addresses_in(said.text):
                await reply(self.outbox, said, translate("I will audit it first. Then press “Watch this document”."))
                await self.audits.on_said(said, "")
            case "watch" | "watch_change" | "watch_question":
                await self.watches.on_request(said, intent, talk)
            case "setting":
                await self._on_setting(said, intent)
            case "command":
                await self._on_plain_command(said, intent)
            case _:
                await self._on_research(said, intent, talk)

    async def _on_chatter(self, said: Said, intent: Intent, talk: Conversation) -> None:
        if intent.action != "complaint":
            note = translate("I took that as talk between colleagues, and did nothing.")
            await reply_privately(self.outbox, said, render_confirmation(note, said, None))
            return
        kept = [translate("I have kept that with your vote.")] * bool(talk.voted_down)
        hint = translate("Tell me what is wrong or missing, or say `dig deeper`, and I'll look again.")
        await reply(self.outbox, said, " ".join([*kept, hint]))

    async def _on_setting(self, said: Said, intent: Intent) -> None:
        """A change is always confirmed: it binds the whole channel, and only an admin may be able to undo it."""
        assignment = None if intent.action == "show" else assignment_for(intent, said.text)
        command = parse_command(f"limits {assignment}") if assignment else None
        if intent.action == "show":
            await self.settings.on_limits(said, {})
        elif command is None:
            example = "`limits block=+example.com`, `limits depth=quick`, `limits searches=5`"
            await reply(
                self.outbox, said, translate("Which site or value? Name it, as in {examples}.", examples=example)
            )
        elif said.confirmed:
            await self.settings.on_limits(said, command.assignments)
        else:
            words = f"limits {assignment}".replace("`", "")
            question = translate("Shall I set `{command}` for everyone here?", command=words)
            await reply(self.outbox, said, render_confirmation(question, said, intent))

    async def _on_plain_command(self, said: Said, intent: Intent) -> None:
        is_doubtful = intent.action == "forget" or (not intent.sure and intent.action not in ("help", "usage"))
        if said.confirmed or not is_doubtful:
            await self._on_command(said, Command(cast(CommandName, intent.action)))
            return
        questions = {
            "forget": translate("Shall I delete all that I have stored about this thread?"),
            "stop": translate("Shall I stop my research here?"),
            "continue": translate("Shall I go on with that research?"),
            "deeper": translate("Shall I research that in depth, and write a report?"),
        }
        await reply(self.outbox, said, render_confirmation(questions[intent.action], said, intent))

    async def _on_research(self, said: Said, intent: Intent, talk: Conversation) -> None:
        is_guess = said.intent and not (intent.sure or said.confirmed or talk.working)
        is_costly = self.researcher.has_model or intent.kind in ("challenge", "audit")
        if is_guess and is_costly and intent.kind != "fact_check" and can_confirm(said, intent):
            # It mentions nobody, and would spend money and go to the model, or may dispute a colleague.
            question = translate("Was that for me? Shall I look it up?")
            await reply_privately(self.outbox, said, render_confirmation(question, said, intent))
        elif intent.kind == "fact_check" and said.ts is None and not intent.about:
            await reply(self.outbox, said, translate(WHICH_MESSAGE))
        elif intent.kind == "audit" and said.ts is None and not addresses_in(said.text):
            await reply(self.outbox, said, translate(WHICH_DOCUMENT))
        elif threaded := (said if said.ts else await self.asking.open_thread(said)):
            if intent.kind == "audit":
                await self.audits.on_said(threaded, intent.about if marked_intent(said.text) else "")
            elif intent.kind == "fact_check":
                is_typed = is_checkable(intent.about) or marked_intent(said.text)
                await self.fact_checks.on_said(
                    threaded, intent.about if is_typed else " ".join(addresses_in(said.text))
                )
            else:
                await self.asking.on_question(threaded, intent, talk)

    async def _on_command(self, said: Said, command: Command) -> None:
        match command.name:
            case "help":
                await reply(self.outbox, said, render_help())
            case "limits":
                await self.settings.on_limits(said, command.assignments)
            case "changes":
                await self.settings.on_changes(said)
            case "usage":
                await self.usage.on_usage(said)
            case "admin":
                await self.usage.on_admin(said)
            case "stop":
                await self.answers.on_stop(said)
            case "continue" | "deeper":
                await self.answers.on_further(said, command)
            case "forget":
                await self.forgetting.on_forget(said)
