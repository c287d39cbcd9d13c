"""Turns what came with a message into private pages: files, forwarded messages and pasted tables."""

import asyncio
from pathlib import PurePath

from agent.document import Page
from agent.failure import Failure
from agent.text.strings import addresses_in
from bot.presentation.text import one_line
from bot.presentation.wording import ATTACHED
from bot.service import Service
from bot.slack.downloads import MAX_BYTES, TOO_LARGE, download, may_see_token, sent_to_sign_in
from bot.slack.events import File, Shared
from bot.slack.message_content import file_of
from bot.team.lookup import Refused, reply_or_refusal

Attachment = File | Shared

MAX_ATTACHMENTS = 5
_CANVAS = "application/vnd.slack-docs"
_TYPES = ("text/", "application/pdf", "application/json", "application/xml", _CANVAS)
_SUFFIXES = {".pdf", ".txt", ".md", ".markdown", ".csv", ".tsv", ".json", ".xml", ".html", ".htm"}
_WITHHELD = {
    "tombstone": "it has been deleted",
    "hidden_by_limit": "Slack hides it, as it is past the limit of this workspace's plan",
    "access_denied": "Slack does not let me open it (access_denied); upload a copy",
}


def is_media(file: File) -> bool:
    return file.mimetype.startswith(("image/", "video/", "audio/"))


def known_problem(service: Service, file: File) -> Failure | None:
    """Why the file cannot be read, if that is plain without asking Slack."""
    if file.plain_text or file.is_undescribed:
        return None
    if why := _WITHHELD.get(file.mode) or _WITHHELD.get(file.file_access):
        return Failure(kind="not_found", detail=why)
    if file.is_external or not may_see_token(file.download_url, service.slack.base_url):
        return Failure(kind="not_allowed", detail="it is not stored in this workspace; upload a copy")
    if not (file.mimetype.startswith(_TYPES) or PurePath(file.name).suffix.lower() in _SUFFIXES):
        return Failure(kind="unsupported", detail="I read PDF and text files only")
    return TOO_LARGE if file.size > MAX_BYTES else None


def listed(attachments: list[Attachment], most: int = 8) -> str:
    names = ", ".join(one_line(attachment.name, 60) for attachment in attachments[:most])
    return names + (f" and {len(attachments) - most:,} more" if len(attachments) > most else "")


async def read_attachments(service: Service, attachments: list[Attachment]) -> tuple[list[Page], list[str]]:
    """The pages of the first few, and a note on each thing that is not among them."""
    readable: list[Attachment] = []
    unreadable: dict[str, list[Attachment]] = {}
    for attachment in {attachment.identity: attachment for attachment in attachments}.values():
        if isinstance(attachment, File) and (problem := known_problem(service, attachment)):
            unreadable.setdefault(problem.detail, []).append(attachment)
        else:
            readable.append(attachment)
    chosen, left_out = readable[:MAX_ATTACHMENTS], readable[MAX_ATTACHMENTS:]
    pages: list[Page] = []
    for attachment, read in await asyncio.gather(*(_read(service, attachment) for attachment in chosen)):
        if isinstance(read, Failure):
            unreadable.setdefault(read.detail, []).append(attachment)
        else:
            pages.append(_as_attached(read, attachment.name, taken={page.url for page in pages}))
    notes = [f"I could not read {listed(group)}: {why.rstrip('.')}." for why, group in unreadable.items()]
    if left_out:
        notes.append(f"I read {MAX_ATTACHMENTS} attachments at a time, so I left out {listed(left_out)}.")
    return pages, notes


def _as_attached(page: Page, title: str, taken: set[str]) -> Page:
    # A run knows a page by its address, and one message may hold several.
    url = f"{page.url}{'&' if '?' in page.url else '?'}part={len(taken) + 1}" if page.url in taken else page.url
    return page.model_copy(update={"url": url, "title": title, "labels": [*page.labels, ATTACHED], "private": True})


async def _read(service: Service, attachment: Attachment) -> tuple[Attachment, Page | Failure]:
    """Also the attachment, since a file from another organisation gets its name only now."""
    if isinstance(attachment, Shared):
        url, kind = attachment.link or f"slack:{attachment.name}", "csv" if attachment.kind == "table" else "text"
        links = await asyncio.to_thread(addresses_in, attachment.text)
        return attachment, Page(url=url, text=attachment.text, kind=kind, links=links)
    file = attachment
    if file.is_undescribed:
        described = await reply_or_refusal(service.slack.files_info(file=file.id))
        if isinstance(described, Refused):
            return file, Failure(kind="blocked", detail=str(described))
        file = file_of(described["file"])
    return file, known_problem(service, file) or await _read_file(service, file)


async def _read_file(service: Service, file: File) -> Page | Failure:
    url, parse = file.permalink or file.download_url or f"slack:{file.name}", service.researcher.reader.parse
    if file.plain_text:
        # Labelled so, it is never taken for HTML or a table.
        return await parse(file.plain_text.encode(), url, "text/markdown; charset=utf-8")
    is_html = file.mimetype.startswith(("text/html", _CANVAS)) or file.name.lower().endswith((".html", ".htm"))
    got = await download(service.slack, file.download_url)
    if not isinstance(got, Failure) and got.is_html and not is_html:
        got = sent_to_sign_in()
    # A download is refused without a reason, or with a sign-in page that can pass for the file. The API says why.
    if file.id and (got.kind == "blocked" if isinstance(got, Failure) else got.is_html):
        answer = await reply_or_refusal(service.slack.files_info(file=file.id))
        if isinstance(answer, Refused) and not answer.is_passing:
            return Failure(kind="blocked", detail=str(answer))
    if isinstance(got, Failure):
        return got
    return await parse(got.data, url, "text/html; charset=utf-8" if file.mimetype == _CANVAS else file.mimetype)
