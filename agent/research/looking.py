"""Gets a picture for a model: of a web page, a page of a PDF or an attached image."""

import asyncio
import base64
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.failure import Failure
from agent.host import Files
from agent.passage import SCREENSHOT, Passage
from agent.reading import Reader
from agent.report import ATTACHED, Unread
from agent.research.actions import Observation
from agent.research.allowed_sites import refusal_of_redirect
from agent.research.state import State
from agent.sources.folder import content_of
from agent.sources.library import Library


async def look_at(
    url: str, number: int, state: State, reader: Reader, finder: EvidenceFinder, files: Files, library: Library | None
) -> Observation:
    picture = next((picture for picture in state.request.pictures if picture.url == url), None)
    page = state.pages.get(url) or Page(url=url, text="")
    image: bytes | Failure
    if picture:
        page = Page(url=url, title=picture.title, text="", kind="picture", labels=[ATTACHED], private=True)
    if picture or any(document.url == url for document in state.request.documents):
        image = await _picture_of(await files.content(url), number, reader)
    elif library and library.holds(url):
        if isinstance(filed := state.pages.get(url) or await library.page_at(url), Page):
            page = filed
        image = await _picture_of(await library.content_at(url), number, reader)
    elif state.in_folder and url in state.pages and url.startswith("file:"):
        image = await _picture_of(
            await asyncio.to_thread(content_of, Path(url2pathname(urlsplit(url).path))), number, reader
        )
    else:
        request = state.request
        if request.blocked_domains or request.only_domains or reader.fetcher.options.internal_hosts:
            # The picture would show a barred site's frame, and the privacy gate must know if it is of an internal one.
            read = await reader.read(url)
            unread = {"kind": "picture", "private": reader.is_internal(url)}
            page = read if isinstance(read, Page) else page.model_copy(update=unread)
        refuse = partial(refusal_of_redirect, request=request)
        image = next(filter(None, map(refuse, page.addresses)), None) or await reader.screenshot(url, number, refuse)
    if isinstance(image, Failure):
        return Observation(failure=image, unread=[Unread(url=url, reason=str(image))])
    has_pages = bool(page.page_starts) or number > 1
    seen = Passage(
        text=f"(page {number})" if has_pages else "(picture)" if picture else SCREENSHOT,
        url=url,
        title=page.title,
        published=page.published,
        page_number=number if has_pages else None,
        kind="seen",
        rating=finder.rate_source(url, state.question, page),
        score=1,
    )
    pages = [page] if page.private and url not in state.pages else []
    return Observation(pages=pages, passages={"screenshot": [seen]}, image=base64.b64encode(image).decode())


async def _picture_of(content: bytes | Failure, number: int, reader: Reader) -> bytes | Failure:
    return content if isinstance(content, Failure) else await reader.picture_of(content, number)
