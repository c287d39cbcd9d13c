"""Finds the document that "audit this" means."""

from dataclasses import dataclass, field

from agent.audit.facts import fact_likeness
from agent.request import MAX_QUESTION
from agent.text import addresses_in, split_sentences, terms
from agent.text.addresses import replace_addresses
from agent.text.messages import translate
from bot.slack.context.attachments import Attachment, is_media
from bot.slack.context.discussion import read_thread
from bot.slack.context.file_links import linked_files, without_file_links
from bot.slack.events import File, QuotedText, Said
from bot.slack.workspace.workspace import Workspace

LEAST_TERMS = 4


@dataclass(frozen=True)
class AuditMaterial:
    found: list[Attachment | str] = field(default_factory=list)
    """A string is an address."""
    notes: list[str] = field(default_factory=list)


async def documents_meant(workspace: Workspace, said: Said, typed: str) -> AuditMaterial:
    """What came with the message, else the nearest above it. `typed` is what followed "audit this:"."""
    assert said.ts and said.thread_ts
    # In other words the request takes the first line, and what is pasted follows.
    pasted = typed or said.text.partition("\n")[2]
    link = workspace.identity.link(said.channel, said.ts, said.thread_ts)
    own = await _documents_in(workspace, said, pasted, said.details.attachments, link, request=said.text)
    if own.found or own.notes or not said.in_thread:
        return own
    thread = await read_thread(workspace, said.channel, said.thread_ts, before=said.ts)
    if thread.gap:
        return AuditMaterial(notes=[thread.gap, translate("Forward the message to me, or attach the document.")])
    for message in (one for one in reversed(thread.messages) if not one.ours):
        words = message.words.partition("\n")[2] if message.to_us else message.words
        attached: list[Attachment] = [*message.files, *message.shared]
        above = await _documents_in(workspace, said, words, attached, message.link, request=message.words)
        if above.found or above.notes:
            return above
    return AuditMaterial()


async def _documents_in(
    workspace: Workspace, said: Said, words: str, attached: list[Attachment], link: str, request: str
) -> AuditMaterial:
    linked, refused = await linked_files(workspace, request, said.user, said.channel, attached)
    words, urls = without_file_links(words), addresses_in(without_file_links(request))
    # A card is only a link's preview.
    given = [
        one for one in [*attached, *linked] if not (is_media(one) if isinstance(one, File) else one.kind == "card")
    ]
    if given or refused:
        return AuditMaterial(list(given), refused)
    if _states_facts(words):
        return AuditMaterial([QuotedText(kind="message", text=words, link=link)])
    return AuditMaterial(list(urls))


def _states_facts(words: str) -> bool:
    """A message that does is the document itself. Any other only passes its link on."""
    sentences = split_sentences(replace_addresses(words[:MAX_QUESTION], " "))
    return any(len(terms(one)) >= LEAST_TERMS and fact_likeness(one) > 0 for one in sentences)
