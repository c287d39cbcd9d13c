"""Turns what came with a message into private pages and pictures: files, forwarded messages and pasted tables."""

import asyncio
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath
from typing import Self

from slack_sdk.web.async_client import AsyncWebClient

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.formats.office.suffixes import OFFICE_SUFFIXES, SAVE_AS
from agent.reading.formats.sniff import is_pdf
from agent.report import ATTACHED
from agent.request import Picture
from agent.text.messages import translatable, translate, translate_stored
from bot.presentation.text import one_line
from bot.slack.context.downloads import MAX_BYTES, TOO_LARGE, download, may_see_token, sent_to_sign_in
from bot.slack.context.quoted_pages import page_of
from bot.slack.events import File, QuotedText
from bot.slack.parsing.message_content import file_of
from bot.slack.workspace.api import CallFailure, reply_or_failure

Attachment = File | QuotedText

MAX_ATTACHMENTS = 5
MAX_IMAGES = 10
"""Besides those. One is downloaded only if the model looks at it."""
SUMMARISE = "Summarise this."
"""The question, when something came without one."""
_CANVAS = "application/vnd.slack-docs"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_TYPES = ("text/", "application/pdf", "application/json", "application/xml", _CANVAS, _OFFICE)
_SUFFIXES = {".pdf", ".txt", ".md", ".markdown", ".csv", ".tsv", ".json", ".xml", ".html", ".htm", *OFFICE_SUFFIXES}
_IMAGES = {f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "tiff", "bmp", "x-ms-bmp")}
_OFTEN_MISNAMED = {".doc", ".xls"}
"""Many programs export HTML, text or the newer format under these names."""
_READ = translatable("I read Word, Excel, PowerPoint, PDF and text files only")
_READ_WITH_IMAGES = translatable("I read Word, Excel, PowerPoint, PDF, text and image files only")
_WITHHELD = {
    "tombstone": translatable("it has been deleted"),
    "hidden_by_limit": translatable("Slack hides it, as it is past the limit of this workspace's plan"),
    "access_denied": translatable("Slack does not let me open it (access_denied); upload a copy"),
}


def is_media(file: File) -> bool:
    return file.mimetype.startswith(("image/", "video/", "audio/"))


@dataclass
class Gathered:
    pages: list[Page] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)
    """Those that can be looked at, by the address of their page or picture."""
    notes: list[str] = field(default_factory=list)
    """On each thing that is neither."""

    def add(self, attachment: Attachment, read: Page | Picture) -> None:
        # A run knows a page by its address, and one message may hold several.
        url, taken = read.url, {each.url for each in self.pages} | {each.url for each in self.pictures}
        url = f"{url}{'&' if '?' in url else '?'}part={len(taken) + 1}" if url in taken else url
        if isinstance(read, Picture):
            self.pictures.append(Picture(url=url, title=attachment.name))
        else:
            attached = {"url": url, "title": attachment.name, "labels": [*read.labels, ATTACHED], "private": True}
            self.pages.append(read.model_copy(update=attached))
        if isinstance(attachment, File) and (isinstance(read, Picture) or read.kind == "pdf"):
            self.files[url] = attachment


@dataclass(frozen=True)
class Attachments:
    client: AsyncWebClient
    reader: Reader
    sees_images: bool = False
    """Images and scans become pictures, for a model to look at."""
    whole: bool = False
    """For an audit."""

    def is_picture(self, attachment: Attachment) -> bool:
        return self.sees_images and isinstance(attachment, File) and attachment.mimetype in _IMAGES

    def is_material(self, file: File) -> bool:
        """Of a kind that a question can be about."""
        return self.is_picture(file) or not is_media(file)

    def without_pictures(self) -> Self:
        return replace(self, sees_images=False)

    def known_problem(self, file: File) -> Failure | None:
        """Why the file cannot be read, if that is plain without asking Slack."""
        if file.plain_text or file.is_undescribed:
            return None
        if why := _WITHHELD.get(file.mode) or _WITHHELD.get(file.file_access):
            return Failure(kind="not_found", detail=why)
        if file.is_external or not may_see_token(file.download_url, self.client.base_url):
            return Failure(kind="not_allowed", detail=translatable("it is not stored in this workspace; upload a copy"))
        suffix = PurePath(file.name).suffix.lower()
        if not (self.is_picture(file) or file.mimetype.startswith(_TYPES) or suffix in _SUFFIXES | _OFTEN_MISNAMED):
            if self.sees_images and file.mimetype.startswith("image/"):
                return Failure(
                    kind="unsupported", detail=translatable("I cannot open this kind of image; save it as PNG or JPEG")
                )
            old = suffix in SAVE_AS and translatable("{suffix} files are not read; save as {save_as}").format(
                suffix=suffix, save_as=SAVE_AS[suffix]
            )
            kinds = _READ_WITH_IMAGES if self.sees_images else _READ
            return Failure(kind="unsupported", detail=old or kinds)
        return TOO_LARGE if file.size > MAX_BYTES else None

    async def read(self, attachments: list[Attachment]) -> tuple[list[Page], list[str]]:
        """Text only: the pages of the first few, and a note on each thing that is not among them."""
        gathered = await self.without_pictures().gather(attachments)
        return gathered.pages, gathered.notes

    async def gather(self, attachments: list[Attachment]) -> Gathered:
        documents: list[Attachment] = []
        images: list[Attachment] = []
        unreadable: dict[str, list[Attachment]] = {}
        for attachment in {attachment.identity: attachment for attachment in attachments}.values():
            if isinstance(attachment, File) and (problem := self.known_problem(attachment)):
                unreadable.setdefault(problem.detail, []).append(attachment)
            else:
                (images if self.is_picture(attachment) else documents).append(attachment)
        gathered, chosen = Gathered(), documents[:MAX_ATTACHMENTS] + images[:MAX_IMAGES]
        for attachment, result in await asyncio.gather(*map(self._read_one, chosen)):
            if isinstance(result, Failure):
                unreadable.setdefault(result.detail, []).append(attachment)
            else:
                gathered.add(attachment, result)
        notes = gathered.notes
        notes += [
            translate(
                "I could not read {names}: {reason}.", names=listed(group), reason=translate_stored(why.rstrip("."))
            )
            for why, group in unreadable.items()
        ]
        if left_out := documents[MAX_ATTACHMENTS:]:
            notes.append(
                translate(
                    "I read {most} attachments at a time, so I left out {left_out}.",
                    most=MAX_ATTACHMENTS,
                    left_out=listed(left_out),
                )
            )
        if left_out := images[MAX_IMAGES:]:
            notes.append(
                translate(
                    "I take {most} images at a time, so I left out {left_out}.",
                    most=MAX_IMAGES,
                    left_out=listed(left_out),
                )
            )
        return gathered

    async def content(self, file: File) -> bytes | Failure:
        is_html = file.mimetype.startswith(("text/html", _CANVAS)) or file.name.lower().endswith((".html", ".htm"))
        got = await download(self.client, file.download_url)
        if not isinstance(got, Failure) and got.is_html and not is_html:
            got = sent_to_sign_in()
        # A download is refused without a reason, or with a sign-in page that can pass for the file. The API says why.
        if file.id and (got.kind == "blocked" if isinstance(got, Failure) else got.is_html):
            answer = await reply_or_failure(self.client.files_info(file=file.id))
            if isinstance(answer, CallFailure) and not answer.is_transient:
                return Failure(kind="blocked", detail=str(answer))
        return got if isinstance(got, Failure) else got.data

    async def _read_one(self, attachment: Attachment) -> tuple[Attachment, Page | Picture | Failure]:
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

    async def _read_file(self, file: File) -> Page | Picture | Failure:
        url = file.permalink or file.download_url or f"slack:{file.name}"
        parse = partial(self.reader.parse, whole=self.whole)
        if self.is_picture(file):
            return Picture(url=url, title=file.name)
        if file.plain_text:
            # Labelled so, it is never taken for HTML or a table.
            return await parse(file.plain_text.encode(), url, "text/markdown; charset=utf-8")
        if isinstance(data := await self.content(file), Failure):
            return data
        page = await parse(data, url, "text/html; charset=utf-8" if file.mimetype == _CANVAS else file.mimetype)
        # A drawing, or text that was turned into outlines, has neither text nor a scanned image.
        has_no_text = isinstance(page, Failure) and page.kind in ("scanned_pdf", "empty") and is_pdf(data)
        return Picture(url=url, title=file.name) if has_no_text and self.sees_images else page


def listed(attachments: list[Attachment], most: int = 8) -> str:
    names = ", ".join(one_line(attachment.name, 60) for attachment in attachments[:most])
    return names + (
        " " + translate("and {count:,} more", count=len(attachments) - most) if len(attachments) > most else ""
    )
