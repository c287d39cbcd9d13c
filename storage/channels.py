"""Each channel's own settings, and who changed them."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel, JsonValue

from storage.database import Store, UtcTime, metadata, storable

channel_settings = sa.Table(
    "channel_settings",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

setting_changes = sa.Table(
    "setting_changes",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("user_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("old", sa.Text, nullable=False),
    sa.Column("new", sa.Text, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
    sa.Index("setting_changes_by_channel", "channel", "number"),
)


class SettingChange(BaseModel):
    """A line of the record, with the values as people read them."""

    channel: str
    user_id: str
    name: str
    old: str
    new: str
    at: datetime


class ChannelStore(Store):
    async def settings(self, channel: str) -> dict[str, JsonValue]:
        """Only those that the channel has changed."""
        query = channel_settings.select().where(channel_settings.c.channel == channel)
        return {row.name: json.loads(row.value) for row in await self._read(query)}

    async def channels_with(self, name: str, value: JsonValue) -> list[str]:
        same = channel_settings.c.name == name, channel_settings.c.value == json.dumps(value)
        query = sa.select(channel_settings.c.channel).where(*same).order_by(channel_settings.c.channel)
        return [row.channel for row in await self._read(query)]

    async def change(self, channel: str, values: Mapping[str, JsonValue], record: Sequence[SettingChange]) -> None:
        """A value of None removes the channel's own setting."""
        here = channel_settings.c.channel == channel
        async with self._database.write() as connection:
            for name, value in values.items():
                await connection.execute(channel_settings.delete().where(here, channel_settings.c.name == name))
                if value is not None:
                    row = {"channel": channel, "name": name, "value": json.dumps(value)}
                    await connection.execute(channel_settings.insert(), row)
            for change in record:
                await connection.execute(setting_changes.insert(), change.model_dump() | {"new": storable(change.new)})

    async def changes(self, channel: str | None = None, limit: int = 10) -> list[SettingChange]:
        """Newest first, in one channel or in all."""
        where = sa.true() if channel is None else setting_changes.c.channel == channel
        query = setting_changes.select().where(where).order_by(setting_changes.c.number.desc()).limit(limit)
        return [SettingChange.model_validate(dict(row)) for row in (await self._read(query)).mappings()]
