"""Links to Slack's own files and canvases. The bot sees more files than any one person, so each link is vetted."""

import re

from agent.text import one_line
from agent.text.messages import translatable, translate, translate_count
from bot.slack.context.attachments import MAX_ATTACHMENTS, Attachment
from bot.slack.events import File, Json
from bot.slack.parsing.block_text import objects
from bot.slack.parsing.message_content import file_of
from bot.slack.workspace.api import CallFailure, reply_or_failure
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.workspace import Workspace

_LINK = re.compile(
    r"https://(?:[\w-]+\.)*slack(?:-gov)?\.com/(?:docs|files|files-pri|canvas|client/\w+/unified-files/doc)/"
    r"(?:[A-Z0-9]+[/-])?(F(?=[A-Z]*\d)[A-Z0-9]{6,})\b(?:[/?#]\S*[^\s.,;:!?)]|/)?"
)
_NOT_THERE = ("file_not_found", "file_deleted", "not_visible", "access_denied")
# The same words whether or not the file exists, and never its name.
NOT_SHARED = translatable(
    "I could not read a linked Slack file: it is deleted, or not shared with me and with everyone here. Share it in "
    "this conversation, or upload a copy."
)


def without_file_links(text: str) -> str:
    """To the web they are a sign-in page, and they may hold a private file's name."""
    if not _LINK.search(text):
        return text
    return "\n".join(filter(None, map(one_line, _LINK.sub("", text).split("\n"))))


async def linked_files(
    workspace: Workspace, text: str, user: str, channel: str, attached: list[Attachment]
) -> tuple[list[File], list[str]]:
    """The files that the text links to and that are not attached anyway, and notes on those that cannot be had."""
    known = {file.id for file in attached if isinstance(file, File)}
    wanted = [file_id for file_id in dict.fromkeys(_LINK.findall(text)) if file_id not in known]
    files, notes = [], []
    for file_id in wanted[:MAX_ATTACHMENTS]:
        reply = await reply_or_failure(workspace.client.files_info(file=file_id))
        if isinstance(reply, CallFailure):
            notes.append(
                translate(NOT_SHARED)
                if reply.code in _NOT_THERE
                else translate("I could not read a linked Slack file: {reply}", reply=reply)
            )
        elif await _is_open_to_all(workspace, reply["file"], user, channel):
            files.append(file_of(reply["file"]))
        else:
            notes.append(translate(NOT_SHARED))
    if more := len(wanted[MAX_ATTACHMENTS:]):
        notes.append(
            translate_count(
                more,
                "I follow {most} links to Slack files at a time, so I left out {count:,} link.",
                "I follow {most} links to Slack files at a time, so I left out {count:,} links.",
                most=MAX_ATTACHMENTS,
            )
        )
    return files, list(dict.fromkeys(notes))


async def _is_open_to_all(workspace: Workspace, file: Json, user: str, channel: str) -> bool:
    """To the asker, and to whoever else will read the answer."""
    places = {place for kind in ("channels", "groups", "ims") for place in file.get(kind) or []}
    places |= {place for shares in (file.get("shares") or {}).values() for place in shares}
    if channel in places:
        return True
    if (await workspace.rights(user, channel)).reads_internal_pages:
        is_for_everyone = file.get("org_or_workspace_access") in ("read", "write")
        if is_for_everyone or not all([await workspace.is_private(place) for place in places]):
            return True
    if not is_direct(channel):
        return False
    invited = [entry.get("user_id") for entry in objects(file.get("dm_mpdm_users_with_file_access"))]
    return user in (file.get("user"), *invited) or bool(places & await workspace.memberships(user))
