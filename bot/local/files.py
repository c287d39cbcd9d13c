"""Reads a document that somebody on this machine has named."""

import asyncio
from pathlib import Path

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.sources.folder import content_of
from agent.sources.folder_listing import CONTENT_TYPES, printable


async def read_file(path: Path, reader: Reader) -> Page | Failure:
    """Whole, for an audit."""
    if isinstance(data := await asyncio.to_thread(content_of, path), Failure):
        return data
    page = await reader.parse(data, path.resolve().as_uri(), CONTENT_TYPES.get(path.suffix.lower(), ""), whole=True)
    return page.model_copy(update={"title": printable(path.name)}) if isinstance(page, Page) else page
