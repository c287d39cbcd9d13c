"""Fact checks of Slack messages. Claims that are taken from private text are searched for once they are confirmed."""

import json
import re
from dataclasses import dataclass

from agent.intent.claims import LONGEST_CLAIM, MAX_CLAIMS, split_claims
from agent.text import addresses_in
from agent.text.messages import current_language, in_language, translatable, translate
from bot.engine.questions import Questions
from bot.engine.scrubbing import note_erasure
from bot.slack import blocks
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.context.check_material import Material, Materials, is_checkable
from bot.slack.events import ClaimsSaved, Clicked, Interaction, Json, Said, ShortcutUsed
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import INVITE_ME, reply, reply_privately
from bot.slack.workspace.api import reply_or_none
from bot.slack.workspace.channels import is_open
from bot.slack.workspace.workspace import Workspace
from storage import QUEUE, Database, Question, ThreadStore

SHORTCUT = "fact_check"
CONFIRM, EDIT, CANCEL = "claims_confirm", "claims_edit", "claims_cancel"
DIALOG = "claims_dialog"

WHICH_MESSAGE = translatable(
    "Which message shall I check? Say `is this true?` in its thread, pick *Fact-check this* from its ⋮ menu, or write"
    " `fact check: the claim`."
)
NO_CLAIMS = translatable(
    "I found no statement of fact to check in that message. To name one, write `fact check: the claim`."
)
SETTLED = translatable("That fact check has already been started or cancelled, or it has expired.")


@dataclass(frozen=True)
class FactChecks:
    ACTIONS = (CONFIRM, EDIT, CANCEL)

    database: Database
    questions: Questions
    workspace: Workspace
    materials: Materials
    outbox: Outbox

    async def on_said(self, said: Said, typed: str) -> None:
        """`typed` is what followed "is this true?", if anything did."""
        assert said.ts and said.thread_ts
        material = await self.materials.for_message(said, typed)
        if material.is_colleagues and said.intent and not said.confirmed:
            return  # Overheard, so it was said to the colleague, whose message Slack delivered late.
        if not is_checkable(material.text):
            await reply(self.outbox, said, _nothing_to_check(material, translate(WHICH_MESSAGE)))
            return
        if material.notes:
            notice = blocks.message(_notes(material))
            await self.outbox.post(f"unread:{said.key}", said.channel, notice, said.thread_ts)
        await self._start(_question(said, said.thread_ts, said.ts, material.text), material)

    async def on_shortcut(self, shortcut: ShortcutUsed) -> None:
        assert shortcut.thread_ts
        material = await self.materials.for_shortcut(shortcut)
        if not is_checkable(text := material.text):
            await reply_privately(self.outbox, shortcut, _nothing_to_check(material, translate(NO_CLAIMS)))
            return
        excerpt = blocks.quotation(text if len(text) <= 200 else text[:200] + "…")
        asked = blocks.paragraph(
            *with_mention(
                translate("{person} asked me to fact-check this:", person=MENTION), blocks.user(shortcut.user)
            )
        )
        opening = blocks.message([asked, excerpt, *_notes(material)])
        question = _question(shortcut, shortcut.thread_ts, shortcut.key, text)
        key = f"opening:{shortcut.key}"
        if (await self.outbox.post_and_wait(key, shortcut.channel, opening, shortcut.thread_ts)).delivered:
            await self._start(question, material)
        elif is_open(self.workspace.options, "D") and (claims := split_claims(text)):
            # The bot cannot post there, as in a DM between two people, so the check moves to the person's DM with it.
            question = question.model_copy(update={"channel": shortcut.user, "thread_ts": ""})
            await self._propose(question, claims)
            posted = await self.outbox.wait(f"proposal:{question.run_id}")
            if posted.channel and posted.ts:
                await ThreadStore(self.database).place_proposal(question.run_id, posted.channel, posted.ts)
            moved = blocks.paragraph(translate("I can't post here, so I have sent you a direct message about it."))
            await reply_privately(self.outbox, shortcut, blocks.message([moved, *_notes(material)]))
        else:
            await reply_privately(self.outbox, shortcut, translate(INVITE_ME))

    async def on_click(self, click: Clicked) -> None:
        question = await self._own_proposal(click, click.value)
        if question is None:
            return
        if click.action == EDIT:
            view = _dialog(question, click)
            if await reply_or_none(self.workspace.client.views_open(trigger_id=click.trigger_id, view=view)) is None:
                await reply_privately(
                    self.outbox, click, translate("Slack did not open the dialog. Please press the button again.")
                )
        else:
            await self._decide(question, click, question.claims if click.action == CONFIRM else [])

    async def on_saved(self, saved: ClaimsSaved) -> None:
        if question := await self._own_proposal(saved, saved.run_id):
            await self._decide(question, saved, saved.claims)

    async def _start(self, question: Question, material: Material) -> None:
        refused = await self.questions.runs.held_queries(question.channel, question.thread_ts, "declined")
        private = not material.is_typed and bool(
            material.is_private or refused or await self.workspace.is_private(question.channel)
        )
        if private and (claims := split_claims(question.text)):
            await self._propose(question, claims)
        else:
            # The claims of a bare link come from its page, and the privacy gate holds those of an internal one.
            await self.questions.submit(question.model_copy(update={"is_private": private}))

    async def _propose(self, question: Question, claims: list[str]) -> None:
        body = [
            blocks.paragraph(
                blocks.bold(translate("OK to search the web for these claims?")),
                " ",
                translate("They are from private text."),
            ),
            blocks.bullets(claims, numbered=True),
        ]
        if len(claims) == MAX_CLAIMS:
            body.append(
                blocks.context(
                    translate("I check up to {most} claims at a time. Edit them to check others.", most=MAX_CLAIMS)
                )
            )
        buttons = blocks.controls(
            blocks.button(translate("Check them"), CONFIRM, question.run_id, "primary"),
            blocks.button(translate("Edit"), EDIT, question.run_id),
            blocks.button(translate("Cancel"), CANCEL, question.run_id),
        )
        async with self.database.write():
            await ThreadStore(self.database).propose(_with_claims(question, claims))
            message = blocks.message(body, footer=[buttons])
            await self.outbox.post(f"proposal:{question.run_id}", question.channel, message, question.thread_ts or None)

    async def _own_proposal(self, event: Interaction, run_id: str) -> Question | None:
        question = await ThreadStore(self.database).proposal(run_id)
        if question and question.user == event.user:
            return question
        await reply_privately(
            self.outbox,
            event,
            translate("Only the person who asked for this fact check can decide.") if question else translate(SETTLED),
        )
        return None

    async def _decide(self, question: Question, decision: Clicked | ClaimsSaved, claims: list[str]) -> None:
        """With no claims, the check is cancelled."""
        outcome = blocks.render_notice(translate("Cancelled. Nothing was searched for."))
        if claims:
            outcome = blocks.message(
                [blocks.bullets(claims, title=translate("Confirmed for checking:"), numbered=True)]
            )
        # A check that moved to a DM gets its thread only now: under the message that asked for the confirmation.
        place = {"channel": decision.channel, "thread_ts": question.thread_ts or decision.message_ts}
        async with self.database.write(QUEUE):
            if not await ThreadStore(self.database).proposal(question.run_id):
                return
            confirmed = _with_claims(question, claims).model_copy(update=place)
            if claims and await self.questions.submit(confirmed, click=decision.key) != "accepted":
                return  # The buttons stay, for when there is room.
            await ThreadStore(self.database).drop_proposal(question.run_id)
            await self.outbox.update(f"settled:{question.run_id}", decision.channel, decision.message_ts, outcome)
            if claims != question.claims:
                await note_erasure(self.database)


def read_dialog(event: Interaction, view: Json) -> ClaimsSaved | dict[str, str]:
    """The claims as edited, or the error to show in the dialog."""
    opened = json.loads(view["private_metadata"])
    typed = view["state"]["values"]["claims"]["claims"].get("value") or ""
    claims = [
        claim for line in typed.splitlines() if (claim := re.sub(r"^\s*(?:[-•*]|\d\d?[.)])\s+", "", line).strip())
    ]
    if not 1 <= len(claims) <= MAX_CLAIMS or any(len(claim) > LONGEST_CLAIM for claim in claims):
        with in_language(opened.get("language", "en")):
            return {
                "claims": translate(
                    "Give 1 to {most} claims, one a line, each of up to {longest} characters.",
                    most=MAX_CLAIMS,
                    longest=LONGEST_CLAIM,
                )
            }
    return ClaimsSaved(**event.model_dump() | opened, claims=claims)


def _notes(material: Material) -> list[blocks.Block]:
    return [blocks.paragraph("\n".join(material.notes))] if material.notes else []


def _nothing_to_check(material: Material, when_empty: str) -> blocks.Message:
    verdict = translate(NO_CLAIMS) if material.text else "" if material.notes else when_empty
    return blocks.message([*_notes(material), *(blocks.render_notice(verdict).blocks if verdict else [])])


def _question(event: Interaction, thread_ts: str, ts: str, material: str) -> Question:
    return Question(
        channel=event.channel,
        thread_ts=thread_ts,
        ts=ts,
        user=event.user,
        text=material,
        task="fact_check",
        language=current_language(),
    )


def _with_claims(question: Question, claims: list[str]) -> Question:
    """No other word of the message is kept. Its links are, so that what they lead to is not taken as evidence."""
    return question.model_copy(update={"claims": claims, "text": "\n".join([*claims, *addresses_in(question.text)])})


def _dialog(question: Question, click: Clicked) -> Json:
    where = {"channel": click.channel, "thread_ts": click.thread_ts, "language": current_language()}
    field = {"type": "plain_text_input", "action_id": "claims", "multiline": True}
    return {
        "type": "modal",
        "callback_id": DIALOG,
        "private_metadata": json.dumps(where | {"run_id": question.run_id, "message_ts": click.message_ts}),
        "title": blocks.plain(translate("Claims to check"), 24),
        "submit": blocks.plain(translate("Check them"), 24),
        "blocks": [
            {
                "type": "input",
                "block_id": "claims",
                "label": blocks.plain(translate("One claim a line"), 100),
                "hint": blocks.plain(translate("Take out anything that must not go to a search engine."), 150),
                "element": field | {"initial_value": "\n".join(question.claims)},
            }
        ],
    }
