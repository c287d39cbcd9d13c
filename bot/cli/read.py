"""`footnote read`."""

import asyncio
import json
from typing import TYPE_CHECKING

import typer

from bot.cli.start import start_command

if TYPE_CHECKING:
    from agent.document import Page
    from bot.settings import Settings

AT_ONCE = 8

commands = typer.Typer()


@commands.command()
def read(
    urls: list[str] = typer.Argument(metavar="URL...", help="The pages to read."),
    as_json: bool = typer.Option(False, "--json", help="Print one JSON object a page."),
    fresh: bool = typer.Option(False, "--fresh", help="Check cached pages with their sites first."),
) -> None:
    """Print the main text of pages, as research sees it."""

    settings = start_command()
    if not asyncio.run(_read_all(settings, urls, as_json, fresh)):
        raise typer.Exit(1)


async def _read_all(settings: "Settings", urls: list[str], as_json: bool, fresh: bool) -> bool:
    """True if any page was read: an unreadable page among others is a result like any other."""

    from agent.failure import Failure
    from agent.reading import Reader

    turns = asyncio.Semaphore(AT_ONCE)
    any_read = False
    async with Reader(settings, settings.cache_dir) as reader:

        async def read_one(url: str) -> "Page | Failure":
            async with turns:
                return await reader.read(url, fresh=fresh)

        for url, task in [(url, asyncio.create_task(read_one(url))) for url in urls]:
            page = await task
            if isinstance(page, Failure):
                typer.echo(
                    json.dumps({"url": url, "error": str(page)}) if as_json else f"{url}: {page}", err=not as_json
                )
                continue
            any_read = True
            typer.echo(_as_json(url, page) if as_json else _as_text(url, page))
    return any_read


def _as_json(url: str, page: "Page") -> str:
    fields = page.model_dump(
        mode="json", include={"title", "published", "authors", "kind", "text", "labels", "declared", "page_starts"}
    )
    outline = [
        {"level": one.level, "title": page.text[one.start : one.end], "start": one.start} for one in page.outline
    ]
    return json.dumps({"url": url, **fields, "outline": outline})


def _as_text(url: str, page: "Page") -> str:
    about = " · ".join(filter(None, [url, page.kind, str(page.published or ""), ", ".join(page.authors), *page.labels]))
    text = f"{page.title}\n{about}\n\n{page.text}\n"
    return "".join(character for character in text if character.isprintable() or character in "\n\t\xa0\u3000")
