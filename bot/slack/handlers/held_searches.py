"""The asker's decision on the searches that the privacy gate held back."""

import re
from dataclasses import dataclass

from agent.text.messages import translatable, translate
from bot.engine.questions import Questions
from bot.slack import blocks
from bot.slack.blocks import actions
from bot.slack.context.situation import thread_meant
from bot.slack.events import Clicked, Interaction, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately
from storage import QUEUE, Database, HeldDecision, Run, RunStore

ONLY_THE_ASKER = translatable("Only the person who asked can decide that.")

# Consent is never guessed: "ok" may only mean "I see".
_YES = r"y|yes|yep|yeah|yup|sure|go ahead|go for it|(?:please )?do(?: it)?|allow(?: it)?|search(?: it| for it| anyway)?"
_NO = r"n|no|nope|nah|(?:please )?(?:don t|dont|do not)(?: search| send)?(?: it| for it| that)?"
_TYPED: dict[HeldDecision, re.Pattern[str]] = {
    "allowed": re.compile(rf"(?:{_YES})(?: (?:{_YES}|please|thanks)){{0,2}}"),
    "declined": re.compile(rf"(?:{_NO})(?: (?:{_NO}|please|thanks)){{0,2}}"),
}


def typed_decision(text: str) -> HeldDecision | None:
    words = " ".join(re.findall(r"\w+|\?", text.lower()))
    return next((decision for decision, pattern in _TYPED.items() if pattern.fullmatch(words)), None)


async def awaiting(store: RunStore, said: Said, thread_ts: str) -> Run | None:
    """The run with undecided searches that a yes or no from this person would be about."""
    runs = await store.thread(said.channel, thread_ts)
    own = [run for run in runs if run.question.user == said.user]
    waiting = (run for run in [*own[-1:], *runs[-1:]] if run.report and run.report.held)
    return next((run for run in waiting if not run.question.held_decision), None)


@dataclass(frozen=True)
class HeldSearches:
    ACTIONS = (actions.ALLOW_SEARCH, actions.DECLINE_SEARCH)

    database: Database
    questions: Questions
    outbox: Outbox

    async def on_click(self, click: Clicked) -> None:
        run = await self.questions.runs.get(click.value)
        if run is None or run.report is None or not run.report.held or run.question.channel != click.channel:
            await reply_privately(self.outbox, click, translate("I no longer have that question. Please ask it again."))
        elif run.question.user != click.user:
            await reply_privately(self.outbox, click, translate(ONLY_THE_ASKER))
        else:
            decision: HeldDecision = "allowed" if click.action == actions.ALLOW_SEARCH else "declined"
            await self._decide(click, run, decision, click.message_ts)

    async def on_reply(self, said: Said) -> bool:
        """True when the message was a yes or no to the searches that the thread's last run held."""
        if not said.ts or said.details.attachments or not (decision := typed_decision(said.text)):
            return False
        if await self.outbox.store.get(f"decided:{said.key}"):
            return True
        thread_ts = await thread_meant(self.database, said)
        if not thread_ts or not (run := await awaiting(self.questions.runs, said, thread_ts)):
            return False
        if run.question.user != said.user:
            await reply_privately(self.outbox, said, translate(ONLY_THE_ASKER))
            return True
        # A yes counts only for searches that the person has been shown.
        shown = await self.outbox.delivery_of(f"answer:{run.id}:held")
        if not (shown and shown.ts and float(shown.ts) < float(said.ts)):
            return False
        await self._decide(said, run, decision, shown.ts)
        return True

    async def _decide(self, event: Interaction, run: Run, decision: HeldDecision, message_ts: str) -> None:
        assert run.report
        async with self.database.write(QUEUE):
            current = await self.questions.runs.get(run.id)
            if current is None or current.question.held_decision:
                return
            again = {"ts": f"allow:{run.id}", "repeats": run.question.repeats or run.number, "held_decision": None}
            question = run.question.model_copy(update=again)
            if decision == "allowed" and await self.questions.submit(question, click=event.key) != "accepted":
                return  # The buttons stay, for when there is room.
            await self.questions.runs.decide_held(run.id, decision)
            settled = blocks.render_held(run.report, run.id, decision)
            await self.outbox.update(f"decided:{event.key}", run.question.channel, message_ts, settled)
            if isinstance(event, Said) and not event.in_thread:
                outcome = (
                    translate("Got it. The answer will follow in its thread.")
                    if decision == "allowed"
                    else translate("Got it. Nothing is searched for.")
                )
                await reply(self.outbox, event, outcome)
