"""PDF files, with the offset at which each page begins."""

import asyncio
import json
import re
import sys
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from agent.page import Page
from agent.reading.formats.dates import parse_date
from agent.reading.formats.lines import tidy, unwrap
from agent.reading.formats.plain import file_name
from agent.reading.options import ReadingOptions
from agent.reading.refusal import Refusal

_WORKER = Path(__file__).with_name("pdf_worker.py")
_NO_TITLE = re.compile(r"^(?:untitled|microsoft (?:word|powerpoint)|slide \d|document\d*$)|\.\w{3,4}$", re.IGNORECASE)
_NO_AUTHOR = re.compile(r"user|admin\w*|owner|author|anonymous|unknown|", re.IGNORECASE)


@dataclass
class _Extracted:
    problem: str | None = None
    page_count: int = 0
    pages: list[str] = field(default_factory=list)
    scanned: int = 0
    metadata: dict[str, str] = field(default_factory=dict)


async def read_pdf(data: bytes, url: str, options: ReadingOptions) -> Page:
    output = await _run_worker(data, options)
    return await asyncio.to_thread(_page_from, output, url, options.max_pdf_pages)


async def _run_worker(data: bytes, options: ReadingOptions) -> bytes:
    limits = str(options.max_pdf_pages), str(int(options.page_timeout) + 5)
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    worker = await asyncio.create_subprocess_exec(
        sys.executable, "-P", _WORKER, *limits, stdin=pipe, stdout=pipe, stderr=nowhere
    )
    try:
        output, _ = await asyncio.wait_for(worker.communicate(data), options.page_timeout)
    except TimeoutError as error:
        raise Refusal("timed_out", f"the PDF was not parsed within {options.page_timeout:g} s") from error
    finally:
        if worker.returncode is None:
            worker.kill()
            await worker.wait()
    return output if worker.returncode == 0 else b'{"problem": "damaged"}'


def _page_from(output: bytes, url: str, most_pages: int) -> Page:
    found = _Extracted(**json.loads(output))
    if found.problem == "long":
        raise Refusal("too_large", f"{found.page_count} pages, over the limit of {most_pages} (FOOTNOTE_MAX_PDF_PAGES)")
    if found.problem:
        raise Refusal("unsupported", "the PDF needs a password" if found.problem == "locked" else "the PDF is damaged")
    if found.scanned and found.scanned >= len(found.pages) * 0.9:
        raise Refusal("scanned_pdf", "the PDF holds pictures of pages, not text")
    pages = ["".join(f"{block}\n" for block in unwrap(page.splitlines())) for page in found.pages]
    text = "".join(pages).rstrip()
    title, first_line = tidy(found.metadata.get("Title", "")), text[:200].partition("\n")[0]
    if not title or _NO_TITLE.search(title):
        title = first_line if 3 < len(first_line) < 200 else file_name(url)
    authors = map(tidy, re.split(r";| and ", found.metadata.get("Author", "")))
    created = parse_date(found.metadata.get("CreationDate", ""))
    return Page(
        url=url,
        title=title,
        text=text,
        kind="pdf",
        page_starts=list(accumulate(map(len, pages[:-1]), initial=0)),
        authors=[author for author in authors if not _NO_AUTHOR.fullmatch(author)],
        # A file may be made long after its content, so its date counts only if the opening names that year.
        published=created if created and str(created.year) in "".join(pages[:2]) else None,
        labels=[f"{found.scanned} of {len(pages)} pages are pictures and were not read"] if found.scanned > 1 else [],
    )
