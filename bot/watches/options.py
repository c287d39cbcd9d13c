"""Settings for watches."""

from pydantic import BaseModel, Field


class WatchOptions(BaseModel):
    watches_per_channel: int = Field(10, ge=1, le=50, description="The most watches that one channel may have.")
    digest_stories: int = Field(
        5, ge=1, le=10, description="Stories in a digest's channel message. Further ones go into its thread."
    )
    watch_tick_seconds: float = Field(1, gt=0, description="How often to look for watches that are due.")
    concurrent_digests: int = Field(
        3, ge=1, description="How many scheduled checks run at once, on all workers together."
    )
    watch_retry_minutes: float = Field(
        60, gt=0, description="How long after a failed check a watch tries again, unless its next run comes sooner."
    )
    watch_failures_to_tell: int = Field(
        2, ge=1, description="After this many failed checks in a row the channel is told, once."
    )
    watch_quiet_days: bool = Field(False, description='Post "nothing new" on a quiet day instead of staying silent.')
