"""What has been spent, by channel and UTC day. Money is set aside before it is spent, so runs cannot overspend."""

import math
from datetime import UTC, date, datetime

import sqlalchemy as sa
from pydantic import BaseModel

from storage.database import Store, metadata

MICRO = 1_000_000
# A running total under this name keeps the monthly check at 31 rows, however many channels there are.
WORKSPACE = "*"

reservations = sa.Table(
    "reservations",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("micro_usd", sa.BigInteger, nullable=False),
    sa.Index("reservations_by_day", "day"),
)

daily_usage = sa.Table(
    "daily_usage",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("runs", sa.Integer, nullable=False),
    sa.Column("searches", sa.Integer, nullable=False),
    sa.Column("micro_usd", sa.BigInteger, nullable=False),
)


class Caps(BaseModel):
    """None is no cap."""

    daily_usd: float | None = None
    monthly_usd: float | None = None


class Spent(BaseModel):
    runs: int = 0
    searches: int = 0
    cost_usd: float = 0.0
    """Includes what is set aside for model calls under way."""


def day_of(now: datetime) -> date:
    return now.astimezone(UTC).date()


def month_of(now: datetime) -> date:
    return day_of(now).replace(day=1)


class Ledger(Store):
    async def reserve(self, key: str, channel: str, usd: float, caps: Caps, now: datetime) -> bool:
        """Set money aside unless that would pass a cap. Repeating a granted key changes nothing."""
        async with self._database.write("ledger") as connection:
            if await connection.scalar(sa.select(reservations.c.key).where(reservations.c.key == key)):
                return True
            if usd > 0 and _micro(usd) > await self._room(channel, caps, now):
                return False
            row = {"key": key, "channel": channel, "day": day_of(now), "micro_usd": _micro(usd)}
            await connection.execute(reservations.insert(), row)
            await self._add(channel, day_of(now), micro_usd=_micro(usd))
            return True

    async def settle(self, key: str, usd: float) -> None:
        """Replace a reservation by the true cost. One that is never settled stays spent, since it may be billed."""
        async with self._database.write("ledger") as connection:
            held = (await connection.execute(reservations.select().where(reservations.c.key == key))).first()
            if held is None:
                raise KeyError(f"nothing was reserved under {key}")
            await connection.execute(reservations.update().where(reservations.c.key == key), {"micro_usd": _micro(usd)})
            await self._add(held.channel, held.day, micro_usd=_micro(usd) - held.micro_usd)

    async def count_run(self, channel: str, searches: int, now: datetime) -> None:
        """Call it in the transaction that finishes the run, so that the run counts once."""
        await self._add(channel, day_of(now), runs=1, searches=searches)

    async def remaining(self, channel: str, caps: Caps, now: datetime) -> float:
        """Dollars left under the tighter cap; infinite with neither."""
        return max(await self._room(channel, caps, now), 0) / MICRO

    async def spent(self, channel: str | None, since: date) -> Spent:
        """In one channel, or with None in the whole workspace."""
        return (await self._totals(since, daily_usage.c.channel == (channel or WORKSPACE))).get(
            channel or WORKSPACE, Spent()
        )

    async def by_channel(self, since: date) -> dict[str, Spent]:
        """Dearest first."""
        totals = await self._totals(since, daily_usage.c.channel != WORKSPACE)
        return dict(sorted(totals.items(), key=lambda item: (-item[1].cost_usd, -item[1].runs)))

    async def purge(self, before: date) -> None:
        """Drop single reservations; the daily totals stay."""
        await self._write(reservations.delete().where(reservations.c.day < before))

    async def _room(self, channel: str, caps: Caps, now: datetime) -> float:
        room = math.inf
        # No upper bound on the day: a worker whose clock is behind at midnight still sees what the others spent.
        for cap, scope, since in ((caps.daily_usd, channel, day_of(now)), (caps.monthly_usd, None, month_of(now))):
            if cap is not None:
                room = min(room, _micro(cap) - _micro((await self.spent(scope, since)).cost_usd))
        return room

    async def _totals(self, since: date, where: sa.ColumnElement[bool]) -> dict[str, Spent]:
        sums = (sa.func.sum(daily_usage.c[name]) for name in ("runs", "searches", "micro_usd"))
        query = sa.select(daily_usage.c.channel, *sums).where(where, daily_usage.c.day >= since)
        rows = await self._read(query.group_by(daily_usage.c.channel))
        return {row[0]: Spent(runs=row[1], searches=row[2], cost_usd=int(row[3]) / MICRO) for row in rows}

    async def _add(self, channel: str, day: date, runs: int = 0, searches: int = 0, micro_usd: int = 0) -> None:
        amounts = {"runs": runs, "searches": searches, "micro_usd": micro_usd}
        insert = self._database.insert(daily_usage)
        added = {name: daily_usage.c[name] + insert.excluded[name] for name in amounts}
        upsert = insert.on_conflict_do_update(index_elements=["channel", "day"], set_=added)
        await self._write(upsert, [{"channel": name, "day": day, **amounts} for name in (WORKSPACE, channel)])


def _micro(usd: float) -> int:
    return round(usd * MICRO)
