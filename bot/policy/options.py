"""What the operator decides for the whole workspace."""

import re
from pathlib import Path

from pydantic import BaseModel, Field, field_validator

from agent.options import WordList

# As copied from Slack: <#C012AB3CD|general>, <@U012AB3CD>, or the link to a channel or a profile.
_COPIED = re.compile(r"<[#@](\w+)(?:\|[^>]*)?>|https://[\w.-]+/(?:archives|team|client/\w+)/(\w+)/?|[#@]?(\w+)")
# A few old IDs have no digit after the first letter. Only their capitals and length tell them from a name.
_ID = re.compile(r"(?i:[A-Z]\d[A-Z0-9]{5,20})|[A-Z][A-Z0-9]{8,20}")


def _slack_id(typed: str, first_letters: str, remedy: str) -> str:
    found = _COPIED.fullmatch(typed)
    word = next(filter(None, found.groups())) if found else ""
    if not _ID.fullmatch(word) or word[0].upper() not in first_letters:
        raise ValueError(f"{typed[:60]!r} is not {remedy}")
    return word.upper()


class PolicyOptions(BaseModel):
    admins: WordList = Field(
        [], description="Slack member IDs (U012AB3CD) that count as admins, besides Slack's own admins and owners."
    )
    channels: WordList = Field(
        [], description="IDs of the only channels to work in (C012AB3CD); add `dm` for direct messages. Empty: all."
    )
    allow_outsiders: bool = Field(False, description="Let people of other organisations ask in Slack Connect channels.")
    library_dir: Path | None = Field(
        None,
        description="A folder of the team's documents, which the bot searches beside the web in the channels "
        "that an admin opens it to with `limits library=on`.",
    )
    monthly_budget: float = Field(
        100.0,
        ge=0,
        allow_inf_nan=False,
        description="Dollars that the whole workspace may spend on paid models and searches in a calendar month (UTC).",
    )
    ceiling_searches: int = Field(40, ge=1, description="The most searches per question that a channel may allow.")
    ceiling_steps: int = Field(20, ge=1, description="The most steps per question that a channel may allow.")
    ceiling_seconds: int = Field(900, ge=10, description="The most seconds per question that a channel may allow.")
    ceiling_cost_usd: float = Field(5.0, ge=0, description="The most dollars per question that a channel may allow.")
    ceiling_daily_usd: float = Field(50.0, ge=0, description="The most dollars a day that a channel may allow.")
    ceiling_hourly_runs: int = Field(
        1000, ge=1, description="The most questions per person per hour that a channel may allow."
    )
    channel_daily_usd: float = Field(5.0, ge=0, description="Dollars a day for a channel that has set no `daily`.")
    channel_hourly_runs: int = Field(
        60, ge=1, description="Questions per person per hour in a channel that has set no `hourly`."
    )

    @field_validator("admins")
    @classmethod
    def _are_members(cls, words: list[str]) -> list[str]:
        remedy = "a member ID. In Slack, open the person's profile, then ⋮, then Copy member ID"
        return [_slack_id(word, "UW", remedy) for word in words]

    @field_validator("channels", mode="before")
    @classmethod
    def _names_a_channel(cls, typed: object) -> object:
        if isinstance(typed, str) and re.fullmatch(r"\s*[,;][\s,;]*", typed):
            raise ValueError("it names no channel")
        return typed

    @field_validator("channels")
    @classmethod
    def _are_channels(cls, words: list[str]) -> list[str]:
        remedy = "a channel ID. In Slack, click the channel's name: its ID is at the foot of the About tab"
        return ["dm" if word.lower() in ("dm", "dms") else _slack_id(word, "CGD", remedy) for word in words]
