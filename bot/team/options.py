"""What the operator decides for the whole workspace."""

from pydantic import BaseModel, Field

from agent.options import WordList


class TeamOptions(BaseModel):
    admins: WordList = Field(
        [], description="Slack member IDs (U012AB3CD) that count as admins, besides Slack's own admins and owners."
    )
    channels: WordList = Field(
        [], description="IDs of the only channels to work in (C012AB3CD); add `dm` for direct messages. Empty: all."
    )
    allow_outsiders: bool = Field(False, description="Let people of other organisations ask in Slack Connect channels.")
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
