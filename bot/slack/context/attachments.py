"""Turns what came with a message into private pages: files, forwarded messages and pasted tables."""

import asyncio
from dataclasses import dataclass
from pathlib import PurePath

from slack_sdk.web.async_client import AsyncWebClient

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.formats.office.suffixes import OFFICE_SUFFIXES, SAVE_AS
from bot.presentation.describe import ATTACHED
from bot.presentation.text import one_line
from bot.slack.context.downloads import MAX_BYTES, TOO_LARGE, download, may_see_token, sent_to_sign_in
from bot.slack.context.quoted_pages import page_of
from bot.slack.events import File, QuotedText
from bot.slack.parsing.message_content import file_of
from bot.slack.workspace.api import CallFailure, reply_or_failure

Attachment = File | QuotedText

MAX_ATTACHMENTS = 5
SUMMARISE = "Summarise this."
"""The question, when something came without one."""
_CANVAS = "application/vnd.slack-docs"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_TYPES = ("text/", "application/pdf", "application/json", "application/xml", _CANVAS, _OFFICE)
_SUFFIXES = {".pdf", ".txt", ".md", ".markdown", ".csv", ".tsv", ".json", ".xml", ".html", ".htm", *OFFICE_SUFFIXES}
_OFTEN_MISNAMED = {".doc", ".xls"}
"""Many programs export HTML, text or the newer format under these names."""
_WITHHELD = {
    "tombstone": "it has been deleted",
    "hidden_by_limit": "Slack hides it, as it is past the limit of this workspace's plan",
    "access_denied": "Slack does not let me open it (access_denied); upload a copy",
}


def is_media(file: File) -> bool:
    return file.mimetype.startswith(("image/", "video/", "audio/"))


@dataclass(frozen=True)
class Attachments:
    client: AsyncWebClient
    reader: Reader

    def known_problem(self, file: File) -> Failure | None:
        """Why the file cannot be read, if that is plain without asking Slack."""
        if file.plain_text or file.is_undescribed:
            return None
        if why := _WITHHELD.get(file.mode) or _WITHHELD.get(file.file_access):
            return Failure(kind="not_found", detail=why)
        if file.is_external or not may_see_token(file.download_url, self.client.base_url):
            return Failure(kind="not_allowed", detail="it is not stored in this workspace; upload a copy")
        suffix = PurePath(file.name).suffix.lower()
        if not (file.mimetype.startswith(_TYPES) or suffix in _SUFFIXES | _OFTEN_MISNAMED):
            old = suffix in SAVE_AS and f"{suffix} files are not read; save as {SAVE_AS[suffix]}"
            return Failure(kind="unsupported", detail=old or "I read Word, Excel, PowerPoint, PDF and text files only")
        return TOO_LARGE if file.size > MAX_BYTES else None

    async def read(self, attachments: list[Attachment]) -> tuple[list[Page], list[str]]:
        """The pages of the first few, and a note on each thing that is not among them."""
        readable: list[Attachment] = []
        unreadable: dict[str, list[Attachment]] = {}
        for attachment in {attachment.identity: attachment for attachment in attachments}.values():
            if isinstance(attachment, File) and (problem := self.known_problem(attachment)):
                unreadable.setdefault(problem.detail, []).append(attachment)
            else:
                readable.append(attachment)
        chosen, left_out = readable[:MAX_ATTACHMENTS], readable[MAX_ATTACHMENTS:]
        pages: list[Page] = []
        for attachment, result in await asyncio.gather(*(self._read_one(attachment) for attachment in chosen)):
            if isinstance(result, Failure):
                unreadable.setdefault(result.detail, []).append(attachment)
            else:
                pages.append(_as_attached(result, attachment.name, taken={page.url for page in pages}))
        notes = [f"I could not read {listed(group)}: {why.rstrip('.')}." for why, group in unreadable.items()]
        if left_out:
            notes.append(f"I read {MAX_ATTACHMENTS} attachments at a time, so I left out {listed(left_out)}.")
        return pages, notes

    async def _read_one(self, attachment: Attachment) -> tuple[Attachment, Page | Failure]:
        """Also the attachment, since a file from another organisation gets its name only now."""
        if isinstance(attachment, QuotedText):
            return attachment, await asyncio.to_thread(page_of, attachment)
        file = attachment
        if file.is_undescribed:
            described = await reply_or_failure(self.client.files_info(file=file.id))
            if isinstance(described, CallFailure):
                return file, Failure(kind="blocked", detail=str(described))
            file = file_of(described["file"])
        return file, self.known_problem(file) or await self._read_file(file)

    async def _read_file(self, file: File) -> Page | Failure:
        url, parse = file.permalink or file.download_url or f"slack:{file.name}", self.reader.parse
        if file.plain_text:
            # Labelled so, it is never taken for HTML or a table.
            return await parse(file.plain_text.encode(), url, "text/markdown; charset=utf-8")
        is_html = file.mimetype.startswith(("text/html", _CANVAS)) or file.name.lower().endswith((".html", ".htm"))
        got = await download(self.client, file.download_url)
        if not isinstance(got, Failure) and got.is_html and not is_html:
            got = sent_to_sign_in()
        # A download is refused without a reason, or with a sign-in page that can pass for the file. The API says why.
        if file.id and (got.kind == "blocked" if isinstance(got, Failure) else got.is_html):
            answer = await reply_or_failure(self.client.files_info(file=file.id))
            if isinstance(answer, CallFailure) and not answer.is_transient:
                return Failure(kind="blocked", detail=str(answer))
        if isinstance(got, Failure):
            return got
        return await parse(got.data, url, "text/html; charset=utf-8" if file.mimetype == _CANVAS else file.mimetype)


def listed(attachments: list[Attachment], most: int = 8) -> str:
    names = ", ".join(one_line(attachment.name, 60) for attachment in attachments[:most])
    return names + (f" and {len(attachments) - most:,} more" if len(attachments) > most else "")


def _as_attached(page: Page, title: str, taken: set[str]) -> Page:
    # A run knows a page by its address, and one message may hold several.
    url = f"{page.url}{'&' if '?' in page.url else '?'}part={len(taken) + 1}" if page.url in taken else page.url
    return page.model_copy(update={"url": url, "title": title, "labels": [*page.labels, ATTACHED], "private": True})
