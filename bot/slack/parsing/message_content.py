"""What a Slack message holds: its author's own words, and what came with them."""

from dataclasses import dataclass

from bot.slack.events import File, Json, QuotedText
from bot.slack.parsing.block_text import objects, read_blocks, string
from bot.slack.parsing.markup import plain_text, visible

_TYPED_BLOCKS = ("rich_text", "table", "data_table")


@dataclass(frozen=True)
class Content:
    markup: str
    """The author's own words."""
    shared: list[QuotedText]
    files: list[File]


def content_of(message: Json, link: str = "") -> Content:
    """`link` leads to the message. Previews of web links are no part of it."""
    blocks = objects(message.get("blocks"))
    read, text = read_blocks(blocks), string(message, "text")
    # A person's `text` is what they typed. An app's is only the notification for its blocks.
    is_typed = text and not message.get("bot_id") and all(block.get("type") in _TYPED_BLOCKS for block in blocks)
    shared, files = _tables(read.tables, link), _files(message)
    waiting = [(attachment, link) for attachment in reversed(objects(message.get("attachments")))]
    while waiting:
        attachment, source = waiting.pop()
        is_forwarded = bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))
        if is_forwarded or not (attachment.get("from_url") or attachment.get("is_app_unfurl")):
            source = visible(string(attachment, "from_url")) or source
            shared += _attachment(attachment, source, is_forwarded)
            files += _files(attachment)
            waiting += [(inner, source) for inner in reversed(objects(attachment.get("attachments")))]
    return Content(text if is_typed or not read.lines else "\n".join(read.lines), shared, files)


def _attachment(attachment: Json, link: str, is_forwarded: bool) -> list[QuotedText]:
    originals = [entry.get("message") for entry in objects(attachment.get("message_blocks"))]
    read = read_blocks([attachment.get("blocks"), *(original.get("blocks") for original in objects(originals))])
    title, title_link = string(attachment, "title"), string(attachment, "title_link")
    lines = [
        string(attachment, "pretext"),
        f"<{title_link}|{title}>" if title and title_link else title,
        *(read.lines or [string(attachment, "text")]),
        *map(_field, objects(attachment.get("fields"))),
    ]
    text = plain_text("\n".join(lines))
    if not (text or is_forwarded or attachment.get("blocks") or attachment.get("files")):
        text = plain_text(string(attachment, "fallback"))
    tables = _tables(read.tables, link)
    if not text:
        return tables
    kind = "forwarded" if is_forwarded else "card"
    return [QuotedText(kind=kind, text=text, link=link, author=plain_text(string(attachment, "author_name"))), *tables]


def _field(field: Json) -> str:
    """A sentence stands by itself; a bare value needs its name beside it."""
    name, value = string(field, "title"), string(field, "value")
    return f"{name}:\n{value}" if value.rstrip().endswith((".", "!", "。")) else f"{name}: {value}"


def _tables(tables: list[str], link: str) -> list[QuotedText]:
    return [QuotedText(kind="table", text=table, link=link) for table in tables]


def _files(holder: Json) -> list[File]:
    return [file_of(described) for described in objects(holder.get("files"))]


def file_of(described: Json) -> File:
    """From a file object of an event, or of `files.info`."""
    names = [name for name, field in File.model_fields.items() if field.annotation is str]
    fields = {name: visible(string(described, name)) for name in names}
    title = visible(string(described, "title"))
    # A canvas is known by its title; its name is made up.
    fields["name"] = (title if fields["mode"] == "quip" else "") or fields["name"] or title or "a file"
    size = described.get("size")
    return File(**fields, size=size if isinstance(size, int) else 0, is_external=bool(described.get("is_external")))


def app_of(message: Json) -> str:
    """The app or workflow that posted the message, if one did."""
    slackbot = "USLACKBOT" if message.get("user") == "USLACKBOT" else ""
    return message.get("bot_id") or message.get("workflow_id") or slackbot
