"""Fact checks of Slack messages. Nothing from a private conversation is searched for before it is confirmed."""

import json
import re

from agent.asking.claims import LONGEST_CLAIM, MOST_CLAIMS, split_claims
from agent.asking.text import addresses_in, without_markers
from agent.failure import Failure
from agent.request import MAX_QUESTION
from bot.service import Service
from bot.slack import blocks
from bot.slack.asking import ask, too_long
from bot.slack.attachments import read_file, unread_file
from bot.slack.discussion import Remark, read_thread
from bot.slack.events import ClaimsSaved, Clicked, Origin, Picked, Said
from bot.slack.replying import INVITE_ME, post_and_wait, reply, whisper
from bot.team.access import is_open, is_private
from bot.team.lookup import Json, attempt
from storage import Question
from storage.queue import QUEUE
from storage.threads import ThreadStore

SHORTCUT = "fact_check"
CONFIRM = "claims_confirm"
EDIT = "claims_edit"
CANCEL = "claims_cancel"
DIALOG = "claims_dialog"

# Shorter replies are mostly reactions ("no way!") to the message that is really meant.
SHORTEST_MATERIAL = 30

WHICH_MESSAGE = (
    "Which message shall I check? Say `is this true?` in its thread, pick *Fact-check this* from its ⋮ menu, "
    "or write `fact check: the claim`."
)
NO_CLAIMS = "I found no statement of fact to check in that message. To name one, write `fact check: the claim`."
SETTLED = "That fact check has already been started or cancelled, or it has expired."


async def check_said(service: Service, said: Said, material: str) -> None:
    """`material` is what followed "is this true?", if anything did."""
    assert said.ts and said.thread_ts
    material = material or said.shared
    if not material and said.details.files:
        page = await read_file(service, said.details.files[0])
        if isinstance(page, Failure):
            await reply(service, said, blocks.render_notice([unread_file(said.details.files[0], page)]))
            return
        material = page.text[:MAX_QUESTION]
    if not material and said.in_thread:
        remarks = await read_thread(service, said.channel, said.thread_ts, before=said.ts)
        material = await _meant_message(service, said, remarks or [])
    if problem := (_problem_with(material) if material else WHICH_MESSAGE):
        await reply(service, said, problem)
        return
    question = _question(said, said.thread_ts, said.ts, material)
    await _start(service, question)


async def check_picked(service: Service, picked: Picked) -> None:
    assert picked.thread_ts
    if problem := _problem_with(picked.text):
        await whisper(service, picked, problem)
        return
    excerpt = blocks.quotation(picked.text if len(picked.text) <= 200 else picked.text[:200] + "…")
    opening = blocks.message([blocks.paragraph(blocks.user(picked.user), " asked me to fact-check this:"), excerpt])
    question = _question(picked, picked.thread_ts, picked.key, picked.text)
    if (await post_and_wait(service, f"opening:{picked.key}", picked.channel, opening, picked.thread_ts)).delivered:
        await _start(service, question)
    elif is_open(service.settings, "D") and (claims := split_claims(picked.text)):
        # The bot cannot post there, as in a DM between two people, so the check moves to the person's DM with it.
        await _propose(service, question.model_copy(update={"channel": picked.user, "thread_ts": ""}), claims)
        await whisper(service, picked, "I can't post here, so I have sent you a direct message about it.")
    else:
        await whisper(service, picked, INVITE_ME)


async def on_click(service: Service, click: Clicked) -> None:
    question = await _own_proposal(service, click, click.value)
    if question is None:
        return
    if click.action == EDIT:
        view = _dialog(question, click)
        if await attempt(service.slack.views_open(trigger_id=click.trigger_id, view=view)) is None:
            await whisper(service, click, "Slack did not open the dialog. Please press the button again.")
    else:
        await _settle(service, question, click, question.claims if click.action == CONFIRM else [])


async def on_saved(service: Service, saved: ClaimsSaved) -> None:
    if question := await _own_proposal(service, saved, saved.run_id):
        await _settle(service, question, saved, saved.claims)


def read_dialog(origin: Origin, view: Json) -> ClaimsSaved | dict[str, str]:
    """The claims as edited, or the error to show in the dialog."""
    typed = view["state"]["values"]["claims"]["claims"].get("value") or ""
    claims = [
        claim for line in typed.splitlines() if (claim := re.sub(r"^\s*(?:[-•*]|\d\d?[.)])\s+", "", line).strip())
    ]
    if not 1 <= len(claims) <= MOST_CLAIMS or any(len(claim) > LONGEST_CLAIM for claim in claims):
        return {"claims": f"Give 1 to {MOST_CLAIMS} claims, one a line, each of up to {LONGEST_CLAIM} characters."}
    return ClaimsSaved(**origin.model_dump() | json.loads(view["private_metadata"]), claims=claims)


def _problem_with(material: str) -> str | None:
    return too_long(material) or (None if _is_checkable(material) else NO_CLAIMS)


def _is_checkable(text: str) -> bool:
    return bool(split_claims(text) or addresses_in(text))


async def _start(service: Service, question: Question) -> None:
    # A bare link needs no confirmation: its claims come from the page, not from the conversation.
    if (claims := split_claims(question.text)) and await is_private(service, question.channel):
        await _propose(service, question, claims)
    else:
        await ask(service, question)


def _question(origin: Origin, thread_ts: str, ts: str, material: str) -> Question:
    return Question(
        channel=origin.channel, thread_ts=thread_ts, ts=ts, user=origin.user, text=material, task="fact_check"
    )


async def _meant_message(service: Service, said: Said, remarks: list[Remark]) -> str:
    """The nearest earlier message that states something, else the thread's first."""
    history = await service.runs.history(said.channel, said.thread_ts or "", limit=1)
    for remark in reversed(remarks):
        if remark.ours and history and history[0].evidence and not history[0].claims:
            return without_markers(history[0].answer)
        if not (remark.ours or remark.to_us) and len(remark.text) >= SHORTEST_MATERIAL and _is_checkable(remark.text):
            return remark.text
    return next((remark.text for remark in remarks if not (remark.ours or remark.to_us)), "")


async def _propose(service: Service, question: Question, claims: list[str]) -> None:
    body = [
        blocks.paragraph(
            blocks.bold("OK to search the web for these claims?"), " They are from a private conversation."
        ),
        blocks.bullets(claims, numbered=True),
    ]
    if len(claims) == MOST_CLAIMS:
        body.append(blocks.context(f"I check up to {MOST_CLAIMS} claims at a time. Edit them to check others."))
    buttons = blocks.controls(
        blocks.button("Check them", CONFIRM, question.run_id, "primary"),
        blocks.button("Edit", EDIT, question.run_id),
        blocks.button("Cancel", CANCEL, question.run_id),
    )
    async with service.database.write():
        await ThreadStore(service.database).propose(_with_claims(question, claims), service.clock())
        message = blocks.message(body, footer=[buttons])
        await service.outbox.post(f"proposal:{question.run_id}", question.channel, message, question.thread_ts or None)


def _with_claims(question: Question, claims: list[str]) -> Question:
    """No other word of the message is kept. Its links are, so that what they lead to is not taken as evidence."""
    return question.model_copy(update={"claims": claims, "text": "\n".join([*claims, *addresses_in(question.text)])})


async def _own_proposal(service: Service, origin: Origin, run_id: str) -> Question | None:
    question = await ThreadStore(service.database).proposal(run_id)
    if question and question.user == origin.user:
        return question
    await whisper(service, origin, "Only the person who asked for this fact check can decide." if question else SETTLED)
    return None


async def _settle(service: Service, question: Question, decision: Clicked | ClaimsSaved, claims: list[str]) -> None:
    """With no claims, the check is cancelled."""
    outcome = blocks.render_notice("Cancelled. Nothing was searched for.")
    if claims:
        outcome = blocks.message([blocks.bullets(claims, title="Confirmed for checking:", numbered=True)])
    # A check that moved to a DM gets its thread only now: under the message that asked for the confirmation.
    place = {"channel": decision.channel, "thread_ts": question.thread_ts or decision.message_ts}
    async with service.database.write(QUEUE):
        if await ThreadStore(service.database).drop_proposal(question.run_id):
            await service.outbox.update(f"settled:{question.run_id}", decision.channel, decision.message_ts, outcome)
            if claims:
                await ask(service, _with_claims(question, claims).model_copy(update=place))


def _dialog(question: Question, click: Clicked) -> Json:
    where = {"channel": click.channel, "thread_ts": click.thread_ts}
    field = {"type": "plain_text_input", "action_id": "claims", "multiline": True}
    return {
        "type": "modal",
        "callback_id": DIALOG,
        "private_metadata": json.dumps(where | {"run_id": question.run_id, "message_ts": click.message_ts}),
        "title": blocks.plain("Claims to check", 24),
        "submit": blocks.plain("Check them", 24),
        "blocks": [
            {
                "type": "input",
                "block_id": "claims",
                "label": blocks.plain("One claim a line", 100),
                "hint": blocks.plain("Take out anything that must not go to a search engine.", 150),
                "element": field | {"initial_value": "\n".join(question.claims)},
            }
        ],
    }
