"""What people did in Slack, reduced to what the handlers need. These are what the inbox stores."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from agent.request import Intent
from agent.text.messages import translate
from storage import Question

Json = dict[str, Any]
"""A piece of Slack's own JSON."""


class File(BaseModel):
    """The fields are Slack's own."""

    id: str = ""
    name: str = "file"
    url_private: str = ""
    url_private_download: str = ""
    permalink: str = ""
    mimetype: str = ""
    mode: str = ""
    file_access: str = ""
    plain_text: str = ""
    """An email's body."""
    size: int = 0
    is_external: bool = False

    @property
    def download_url(self) -> str:
        return self.url_private_download or self.url_private

    @property
    def is_undescribed(self) -> bool:
        """In Slack Connect an event gives only the id, and `files.info` has the rest."""
        return self.file_access == "check_file_info"

    @property
    def identity(self) -> str:
        return self.url_private or self.id or self.name


class QuotedText(BaseModel):
    """Text that came with a message and is not its author's own words. It is private, so never part of a question."""

    kind: Literal["forwarded", "table", "card", "message"]
    """A card is an app's attachment, and a message one of the thread that is to be audited."""
    text: str
    link: str = ""
    author: str = ""

    @property
    def name(self) -> str:
        names = {
            "forwarded": translate("Forwarded message"),
            "message": translate("Message"),
            "table": translate("Pasted table"),
            "card": translate("Message from an app"),
        }
        name = names[self.kind]
        return translate("{name} by {author}", name=name, author=self.author) if self.author else name

    @property
    def identity(self) -> str:
        return self.text


class Details(BaseModel):
    """Travels with a question until its run starts."""

    files: list[File] = []
    shared: list[QuotedText] = []
    read_thread: bool = False
    """People have been talking in the thread, and the question may lean on what they said."""
    earlier_thread: str | None = None
    """The thread of the same DM that this question carries on from."""

    @classmethod
    def of(cls, question: Question) -> "Details":
        return cls.model_validate(question.details)

    @property
    def attachments(self) -> list[QuotedText | File]:
        return [*self.shared, *self.files]


class Interaction(BaseModel):
    key: str
    """The same for every delivery of one event."""
    user: str = ""
    team: str | None = None
    channel: str = ""
    thread_ts: str | None = None
    """Where replies go. A slash command has no thread."""
    response_url: str | None = None
    language: str = ""
    """Of the replies. The router chooses it, unless a dialog brings the one in which it was opened."""

    @property
    def lane(self) -> str:
        return f"{self.channel}:{self.thread_ts or self.user}"


class Said(Interaction):
    """A message for the bot, or a slash command (which has no `ts`)."""

    kind: Literal["said"] = "said"
    ts: str | None = None
    text: str
    mentioned: bool = False
    intent: Intent | None = None
    """If it is known already: the message mentions nobody and was read on arrival, or its reading was confirmed."""
    author: str = ""
    """Set when it comes back from a button that confirms its reading: who wrote it."""
    channels: list[str] = []
    """The channels that the text refers to, as it writes them."""
    app: str = ""
    """The app that posted it. Whether `user` is then a person or a bot is still to be found out."""
    details: Details = Details()

    @model_validator(mode="before")
    @classmethod
    def _move_shared_text(cls, stored: Any) -> Any:
        """An inbox may still hold events that have their forwarded text in `shared`."""
        if not (isinstance(stored, dict) and stored.get("shared")):
            return stored
        forwarded = [QuotedText(kind="forwarded", text=stored["shared"])]
        return stored | {"details": stored.get("details", {}) | {"shared": forwarded}}

    @property
    def shared(self) -> list[QuotedText]:
        return self.details.shared

    @property
    def confirmed(self) -> bool:
        return bool(self.author)

    @property
    def in_thread(self) -> bool:
        return self.thread_ts != self.ts


class Edited(Interaction):
    kind: Literal["edited"] = "edited"
    ts: str
    text: str
    channels: list[str] = []


class Deleted(Interaction):
    kind: Literal["deleted"] = "deleted"
    ts: str


class Clicked(Interaction):
    kind: Literal["clicked"] = "clicked"
    action: str
    value: str
    trigger_id: str = ""
    message_ts: str = ""

    @property
    def lane(self) -> str:
        return f"{self.channel}:{self.message_ts}:{self.user}:{self.value}"


class ShortcutUsed(Interaction):
    """The fact-check shortcut was used on a message."""

    kind: Literal["picked"] = "picked"
    text: str
    our_ts: str | None = None
    """Set when the message is Footnote's own."""
    details: Details = Details()


class HomeOpened(Interaction):
    kind: Literal["home"] = "home"


class SettingsSaved(Interaction):
    kind: Literal["settings"] = "settings"
    typed: dict[str, str]
    from_home: bool = False


class ClaimsSaved(Interaction):
    kind: Literal["claims"] = "claims"
    run_id: str
    message_ts: str
    claims: list[str]


Event = Said | Edited | Deleted | Clicked | ShortcutUsed | HomeOpened | SettingsSaved | ClaimsSaved
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
