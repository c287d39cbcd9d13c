"""Reads again the pages that an earlier report quoted, to see whether they still say it."""

import asyncio
import re
from collections.abc import Iterable

from agent.document import Page
from agent.evidence.wording import current
from agent.report import Evidence
from agent.research.active_run import ActiveRun
from agent.research.allowed_sites import allowed_part
from agent.text import is_web_address


async def reread(run: ActiveRun, rows: Iterable[Evidence]) -> dict[str, Page]:
    """Those that could be read, by address. Only inside a step."""
    quoted = dict.fromkeys(row.url for row in rows if row.kind == "quote" and is_web_address(row.url))
    urls = [url for url in quoted if not run.state.is_blocked(url)]
    pages = await asyncio.gather(*(run.tools.reader.read(url, fresh=True) for url in urls))
    allowed = (allowed_part(page, run.state.request) if isinstance(page, Page) else page for page in pages)
    return {url: page for url, page in zip(urls, allowed, strict=True) if isinstance(page, Page)}


def still_stands(row: Evidence, pages: dict[str, Page]) -> bool | None:
    """Whether its page still has the quote, and not struck out. None if that is unknown."""
    if row.kind != "quote" or row.url not in pages:
        return None
    quote, text = (" ".join(current(one).split()) for one in (row.quote, pages[row.url].text))
    return bool(re.search(rf"(?<!\d){re.escape(quote)}(?![.,]?\d)", text))
