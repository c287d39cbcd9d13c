"""Decides whether a reply that mentions nobody is for Footnote. Only the local classifier sees it."""

from agent.intent.local import RESEARCHED, SURE, UNANSWERED, chances_of, names_something_new, read_locally
from agent.intent.syntax import looks_like_question
from agent.request import MAX_QUESTION, Intent
from bot.slack.context.attachments import is_media
from bot.slack.context.situation import REMARKS, Conversation
from bot.slack.events import Said
from bot.slack.handlers.asking import Asking
from bot.slack.parsing.commands import Command, parse_command
from bot.watches.parsing.commands import is_watch_command
from storage import FollowedThread

BEYOND_DOUBT = 0.99
LONGEST_NAME = 4


async def overheard(said: Said, talk: Conversation, followed: FollowedThread | None, asking: Asking) -> Intent | None:
    """What it asks of Footnote, or None if it is not for Footnote."""
    text = said.text[:MAX_QUESTION]  # enough to tell whom it is for; if for us, it is refused as too long
    is_asker = followed is not None and followed.asker == said.user
    has_asked = is_asker or any(run.question.user == said.user for run in talk.runs)
    is_alone = bool(is_asker and followed and not followed.others_spoke)
    if command := parse_command(text) if text else None:
        is_working = any(run.status != "done" for run in talk.runs) or talk.is_waiting
        is_plain_forget = text.strip("`.! ").lower() == "forget"
        # To a colleague, "go on" and "forget this" are ordinary talk, and so is "never mind" once the work is done.
        is_stop = command == Command("stop")
        is_meant = (has_asked and (is_plain_forget or (is_stop and is_working))) or (
            is_alone and (text.lower().startswith("stop") or not is_stop) and any(map(str.isalnum, text))
        )
        return Intent(kind="command") if is_meant else None
    if (is_alone or talk.is_digest) and is_watch_command(text):
        return Intent(kind="command")
    if is_alone and _gives_material(said, asking):
        intent = read_locally(
            text, talk.situation(said, addressed=True, in_discussion=False), (*RESEARCHED, "fact_check")
        )
        return intent.model_copy(update={"sure": True})
    has_plan = any([await asking.has_open_plan(run) for run in talk.working if run.question.user == said.user])
    in_discussion = not is_alone and (followed is not None or not talk.is_digest)
    situation = talk.situation(said, addressed=False, in_discussion=in_discussion, has_open_plan=has_plan)
    intent = read_locally(text, situation) if text else Intent(kind="chatter")
    if talk.has_asked(said.user) and intent.kind != "command" and (is_alone or len(text.split()) <= LONGEST_NAME):
        # The reply may be any name or phrase, so only what is beyond doubt other talk is passed over.
        chances = chances_of(text, situation)
        is_remark = chances["chatter"] >= BEYOND_DOUBT or chances["pleasantry"] >= SURE or not text
        return None if is_remark else Intent(kind="follow_up")
    if intent.kind in UNANSWERED:
        return intent if talk.voted_down and intent.action == "complaint" else None
    if in_discussion and intent.kind == "fact_check":
        return None  # "Is that true?" is for the colleague, whose words it would send to a search engine.
    if in_discussion and intent.kind == "challenge" and not talk.voted_down:
        intent.sure = False
    # Other people need a mention, except to steer, to answer Footnote, or under a digest, which is everyone's.
    is_steering = bool(talk.working) and intent.kind == "direction"
    is_other_matter = looks_like_question(text) and names_something_new(text, situation.history)
    is_remark = bool(talk.voted_down) and intent.kind in REMARKS and not is_other_matter
    is_answer = has_plan or talk.has_asked(said.user)
    return intent if is_asker or is_steering or is_remark or is_answer or talk.is_digest else None


def _gives_material(said: Said, asking: Asking) -> bool:
    files = said.details.files
    # A GIF is a reaction.
    has_picture = any(asking.attachments.is_picture(file) and file.mimetype != "image/gif" for file in files)
    return not all(map(is_media, files)) or bool((said.shared or has_picture) and not said.text)
