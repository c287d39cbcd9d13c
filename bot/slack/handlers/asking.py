"""Turns what somebody said into a run, or into a direction for the run that is under way."""

from dataclasses import dataclass

from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.intent.syntax import split_depth
from agent.request import MAX_QUESTION, Intent, Kind
from agent.research.start import SHORT_MESSAGE
from agent.text import addresses_in
from agent.text.messages import current_language, translatable, translate
from bot.engine.questions import Questions
from bot.slack import blocks
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.context.attachments import SUMMARISE, Attachments
from bot.slack.context.file_links import without_file_links
from bot.slack.context.situation import Conversation
from bot.slack.events import Clicked, Details, Edited, QuotedText, Said
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import INVITE_ME, reply, reply_privately
from bot.slack.parsing.channel_references import CANNOT_READ, NOT_READ, is_about_a_channel, without_channels
from bot.slack.parsing.commands import parse_command
from bot.slack.workspace.workspace import Workspace
from storage import QUEUE, Database, Question, Run, ThreadStore, run_id_for, storable

_CHANGES_PLAN: tuple[Kind, ...] = ("question", "follow_up", "table_change", "challenge")
GUESTS_DO_NOT_STEER = translatable("A guest cannot steer somebody else's research. Ask your own question here.")
ALREADY_ANSWERED = translatable(
    "My answer is to the earlier wording. Ask the new question in this thread and I'll look again."
)
STEERED = translatable("Got it. I'll apply that to the research under way, from its next step.")
PLAN_STEERED = translatable(
    "Got it. I'll work that into the plan. To ask a separate question, begin it with `standard:`."
)
FORWARDED_QUESTION = translatable(
    "That message asks a question, and I don't send forwarded words to a search engine unasked. Type the question "
    "here and I'll research it."
)


def too_long(text: str) -> str | None:
    if len(text) <= MAX_QUESTION:
        return None
    return translate(
        "That is {count:,} characters, and I take up to {most:,}. Please shorten it, or attach the long part as a "
        "text file.",
        count=len(text),
        most=MAX_QUESTION,
    )


@dataclass(frozen=True)
class Asking:
    database: Database
    questions: Questions
    attachments: Attachments
    workspace: Workspace
    outbox: Outbox
    has_model: bool

    async def on_question(self, said: Said, intent: Intent, talk: Conversation) -> None:
        ts, thread_ts = said.ts, said.thread_ts
        assert ts and thread_ts
        if await self.questions.runs.get(run_id_for(said.channel, ts)):
            return
        if said.channels:
            brings_its_own = said.shared or any(map(self.attachments.is_material, said.details.files))
            if not brings_its_own and is_about_a_channel(said.text, said.channels):
                await reply(self.outbox, said, translate(CANNOT_READ))
                return
            await self.outbox.post(
                f"channels:{said.key}", said.channel, blocks.render_notice(translate(NOT_READ)), thread_ts
            )
            said = said.model_copy(update={"text": without_channels(said.text, said.channels)})
        if await self._try_steering(said, intent, talk):
            return
        depth, text = split_depth(said.text)
        details = said.details.model_copy()
        if not text and (nothing_to_do := await self._without_words(details)):
            await reply(self.outbox, said, nothing_to_do)
            return
        if said.in_thread and talk.has_asked(said.user):
            depth = depth or talk.runs[-1].question.depth
        if not said.in_thread and intent.kind not in ("question", "pleasantry"):
            details.earlier_thread = talk.thread_ts
        question = Question(
            channel=said.channel,
            thread_ts=thread_ts,
            ts=ts,
            user=said.user,
            text=text or SUMMARISE,
            intent=intent if text else Intent(kind="question", action="summary"),
            language=current_language(),
            depth=depth,
            details=details.model_dump(),
        )
        await self.questions.submit(question)

    async def ask_for(self, click: Clicked, key: str, text: str) -> None:
        """A question that a button asks in the person's name."""
        said = Said(key=key, user=click.user, channel=click.channel, thread_ts=click.thread_ts, text=text)
        if (threaded := said if said.thread_ts else await self.open_thread(said)) and threaded.thread_ts:
            question = Question(
                channel=click.channel,
                thread_ts=threaded.thread_ts,
                ts=key,
                user=click.user,
                text=text,
                intent=Intent(kind="question"),
                language=current_language(),
            )
            await self.questions.submit(question, click=click.key)

    async def open_thread(self, said: Said) -> Said | None:
        """A slash command leaves no message, so post one for the answer to hang under. None if that is not possible."""
        opening = blocks.message(
            [
                blocks.paragraph(*with_mention(translate("{person} asked:", person=MENTION), blocks.user(said.user))),
                blocks.quotation(said.text),
            ]
        )
        delivery = await self.outbox.post_and_wait(f"opening:{said.key}", said.channel, opening)
        if not delivery.delivered or delivery.ts is None:
            await reply_privately(self.outbox, said, translate(INVITE_ME))
            return None
        await ThreadStore(self.database).follow(said.channel, delivery.ts, said.user)
        return said.model_copy(update={"ts": delivery.ts, "thread_ts": delivery.ts, "response_url": None})

    async def on_edit(self, edit: Edited) -> None:
        run = await self.questions.runs.get(run_id_for(edit.channel, edit.ts))
        depth, text = split_depth(edit.text)
        if run is None or run.question.task != "question" or parse_command(text):
            return
        problem = too_long(text)
        if edit.channels and not problem:
            problem = translate(CANNOT_READ) if is_about_a_channel(text, edit.channels) else None
            text = without_channels(text, edit.channels)
        edited = run.question.model_copy(update={"text": storable(text), "depth": depth})
        if edited.text != run.question.text:
            edited.language = current_language()
        # Research reads the new wording itself, but would take a recall for a question to the web.
        intent = None
        if run.question.intent and run.question.intent.kind == "recall":
            intent = read if (read := read_locally(text, Situation())).kind == "recall" else None
        if problem:
            await reply_privately(
                self.outbox, edit, translate("I am keeping to your earlier wording. {problem}", problem=problem)
            )
        elif edited != run.question and not await self.questions.edit(edited.model_copy(update={"intent": intent})):
            await reply_privately(self.outbox, edit, translate(ALREADY_ANSWERED))

    async def _without_words(self, details: Details) -> blocks.Message | str | None:
        """The reply to a message with no question, unless something came with it that can be summarised."""
        match details.attachments:
            case []:
                return translate("What shall I research? Put the question after the depth: `deep: your question`.")
            case [QuotedText(kind="forwarded", text=text)] if len(text) <= SHORT_MESSAGE:
                return translate(FORWARDED_QUESTION) if text.endswith(("?", "？")) and not addresses_in(text) else None
        if details.shared or not all(self.attachments.known_problem(file) for file in details.files):
            return None
        notes = (await self.attachments.gather(details.attachments)).notes
        return blocks.render_notice(["\n".join(notes)])

    async def has_open_plan(self, run: Run) -> bool:
        """Whether it is deep research by a model, which asks for changes to its plan."""
        question = run.question
        if not self.has_model or question.task in ("fact_check", "audit"):
            return False
        return (question.depth or (await self.questions.policies.of(question.channel)).depth) == "deep"

    async def _try_steering(self, said: Said, intent: Intent, talk: Conversation) -> bool:
        """True when the message went to a run under way: the writer's own, or else a colleague's."""
        if said.details.attachments or without_file_links(said.text) != said.text or split_depth(said.text)[0]:
            return False
        if intent.kind not in ("direction", *_CHANGES_PLAN) or not talk.thread_ts:
            return False
        if await self.outbox.store.get(f"reply:{said.key}"):
            return True
        # With a mention, a bare topic ("population of France") is a question of its own.
        is_direction = intent.kind == "direction" and (intent.sure or not said.mentioned)
        rights = await self.workspace.rights(said.user, said.channel) if talk.working else None
        async with self.database.write(QUEUE, urgent=True):
            for run in sorted(talk.working, key=lambda run: run.question.user != said.user):
                is_own = run.question.user == said.user
                # The asker's reply to a plan may take any form, so the research model decides what it means.
                changes_plan = said.in_thread and await self.has_open_plan(run)
                if not (is_direction or (changes_plan and is_own)):
                    return False
                if not (rights and rights.may_change(run.question.user)):
                    await reply(self.outbox, said, translate(GUESTS_DO_NOT_STEER))
                    return True
                if await self.questions.runs.steer(run.id, said.ts or "", said.text):
                    await reply(self.outbox, said, translate(PLAN_STEERED if changes_plan else STEERED))
                    return True
        return False
