"""A digest for the terminal."""

from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from agent.digests.digest import Digest
from bot.presentation.text import one_line
from bot.watches.watch import Watch, result_of


def digest_as_json(watch: Watch, digest: Digest) -> dict[str, Any]:
    status = "failed" if digest.failure else "news" if digest.stories else "incomplete" if digest.gaps else "quiet"
    hidden: Any = {"notebook": True, "stories": {"__all__": {"articles", "weight"}}}
    return {"watch": watch.number, "status": status, **digest.model_dump(mode="json", exclude=hidden)}


def print_digest(watch: Watch, digest: Digest, console: Console) -> None:
    result = result_of(digest, watch.run_id is not None)
    console.print(Text.assemble((f"Watch {watch.number}, {watch.title}", "bold"), f", since {digest.since}: {result}"))
    for number, story in enumerate(digest.stories, 1):
        update = f"Update to {story.updates.day}: " if story.updates else ""
        console.print(Text(f"\n{number}. {update}{one_line(story.title)}", "bold"))
        for line in story.details or [story.line]:
            console.print(Padding(Text(one_line(line)), (0, 0, 0, 3), expand=False))
        for row in story.evidence if story.kind != "page change" else []:
            if row.quote not in story.line:
                console.print(Padding(Text(f"“{one_line(row.quote)}”", "italic"), (0, 0, 0, 3), expand=False))
            facts = [row.url, str(row.published or "undated"), row.source_type, *row.authors[:1]]
            console.print(Text("   " + one_line(" · ".join(facts)), "dim"), soft_wrap=True)
        if story.kind == "page change":
            console.print(Text("   " + one_line(story.url), "dim"), soft_wrap=True)
    unread = [f"Could not read {page.url} ({page.reason})." for page in digest.unread]
    maker = (
        ["Local reasoner: it only picks sentences from pages."] if digest.stories and digest.reasoner == "local" else []
    )
    if notes := [one_line(note) for note in (digest.sample, *digest.notes, *unread, *maker) if note]:
        console.print(Text("\n" + "\n".join(notes), "dim"))
