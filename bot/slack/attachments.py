"""Downloads the files attached in Slack and turns them into pages."""

from pathlib import PurePath
from urllib.parse import urlsplit

import aiohttp

from agent.failure import Failure
from agent.page import Page
from bot.service import Service
from bot.slack.events import File
from bot.team.lookup import Json

MAX_FILES = 5
MAX_BYTES = 20_000_000
_SLACK_HOSTS = (".slack.com", ".slack-gov.com")
_SUFFIXES = {".pdf", ".txt", ".md", ".markdown", ".csv", ".json", ".html", ".htm"}
_TOO_LARGE = Failure(kind="too_large", detail=f"it is over {MAX_BYTES // 1_000_000} MB")


def files_of(message: Json) -> list[File]:
    return [
        File.model_validate({name: value for name, value in file.items() if value is not None})
        for file in message.get("files") or []
    ]


def is_readable(file: File) -> bool:
    known = file.mimetype.startswith("text/") or file.mimetype in ("application/pdf", "application/json")
    return known or PurePath(file.name).suffix.lower() in _SUFFIXES


async def read_file(service: Service, file: File) -> Page | Failure:
    if file.is_external or not may_see_token(file.url_private, service.slack.base_url):
        return Failure(kind="not_allowed", detail="it is not stored in this workspace; upload a copy")
    if not is_readable(file):
        return Failure(kind="unsupported", detail="I read PDF and text files only")
    if file.size > MAX_BYTES:
        return _TOO_LARGE
    data = await _download(file, service.slack.token or "")
    if isinstance(data, Failure):
        return data
    page = await service.researcher.reader.parse(data, file.permalink or file.url_private, file.mimetype)
    if isinstance(page, Failure):
        return page
    return page.model_copy(update={"title": file.name, "labels": [*page.labels, "attached file"]})


def unread_file(file: File, failure: Failure) -> str:
    return f"I could not read {file.name[:100]}: {failure.detail}."


def may_see_token(url: str, api_url: str) -> bool:
    """A download carries the bot's token, so it goes only to Slack, or to the server that stands for it."""
    address, api = urlsplit(url), urlsplit(api_url)
    at_slack = address.scheme == "https" and (address.hostname or "").endswith(_SLACK_HOSTS)
    return at_slack or (address.scheme, address.netloc) == (api.scheme, api.netloc)


async def _download(file: File, token: str) -> bytes | Failure:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30)) as session,
            session.get(file.url_private, headers={"Authorization": f"Bearer {token}"}, allow_redirects=False) as reply,
        ):
            # Without the files:read scope, Slack sends its sign-in page.
            if reply.status != 200 or (reply.content_type == "text/html" and "htm" not in file.mimetype + file.name):
                return Failure(kind="blocked", detail="Slack did not let me download it")
            data = bytearray()
            async for chunk in reply.content.iter_chunked(1 << 16):
                data += chunk
                if len(data) > MAX_BYTES:
                    return _TOO_LARGE
            return bytes(data)
    except (aiohttp.ClientError, TimeoutError):
        return Failure(kind="unreachable", detail="the download from Slack failed")
