"""Reads a document that somebody on this machine has named."""

import asyncio
from pathlib import Path

from agent.document import Page
from agent.failure import Failure
from agent.reading import Reader
from agent.reading.options import MEGABYTE, ReadingOptions


async def read_file(path: Path, reader: Reader, options: ReadingOptions) -> Page | Failure:
    """Whole, for an audit."""

    def content() -> bytes:
        with path.open("rb") as file:  # One byte more than the limit is enough for the parser to refuse it.
            return file.read(int(options.max_download_mb * MEGABYTE) + 1)

    try:
        page = await reader.parse(await asyncio.to_thread(content), path.resolve().as_uri(), whole=True)
    except OSError as error:
        return Failure(kind="not_found", detail=error.strerror or type(error).__name__)
    return page.model_copy(update={"title": path.name}) if isinstance(page, Page) else page
