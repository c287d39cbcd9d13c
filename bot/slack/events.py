"""What people did in Slack, reduced to what the handlers need. These are what the inbox stores."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from storage import Question


class File(BaseModel):
    name: str = "file"
    url_private: str = ""
    permalink: str = ""
    mimetype: str = ""
    size: int = 0
    is_external: bool = False


class Details(BaseModel):
    """Travels with a question until its run starts."""

    files: list[File] = []
    read_thread: bool = False
    """People have been talking in the thread, and the question may lean on what they said."""
    earlier_thread: str | None = None
    """The thread of the same DM that this question carries on from."""

    @classmethod
    def of(cls, question: Question) -> "Details":
        return cls.model_validate(question.details)


class Origin(BaseModel):
    key: str
    """The same for every delivery of one event."""
    user: str = ""
    team: str | None = None
    channel: str = ""
    thread_ts: str | None = None
    """Where replies go. A slash command has no thread."""
    response_url: str | None = None

    @property
    def lane(self) -> str:
        return f"{self.channel}:{self.thread_ts or self.user}"


class Said(Origin):
    """A message for the bot, or a slash command (which has no `ts`)."""

    kind: Literal["said"] = "said"
    ts: str | None = None
    text: str
    mentioned: bool = False
    shared: str = ""
    """The text of a message that was forwarded with it."""
    details: Details = Details()

    @property
    def in_thread(self) -> bool:
        return self.thread_ts != self.ts


class Edited(Origin):
    kind: Literal["edited"] = "edited"
    ts: str
    text: str


class Deleted(Origin):
    kind: Literal["deleted"] = "deleted"
    ts: str


class Clicked(Origin):
    kind: Literal["clicked"] = "clicked"
    action: str
    value: str
    trigger_id: str = ""
    message_ts: str = ""

    @property
    def lane(self) -> str:
        return f"{self.channel}:{self.message_ts}:{self.user}:{self.value}"


class Picked(Origin):
    """The fact-check shortcut was used on a message."""

    kind: Literal["picked"] = "picked"
    text: str


class HomeOpened(Origin):
    kind: Literal["home"] = "home"


class SettingsSaved(Origin):
    kind: Literal["settings"] = "settings"
    typed: dict[str, str]
    from_home: bool = False


class ClaimsSaved(Origin):
    kind: Literal["claims"] = "claims"
    run_id: str
    message_ts: str
    claims: list[str]


Event = Said | Edited | Deleted | Clicked | Picked | HomeOpened | SettingsSaved | ClaimsSaved
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
