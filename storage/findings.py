"""The text index of each channel's reports, and which later answers took words from them.

The search itself is the database's: on SQLite the FTS5 table `findings_text`, which triggers keep in step, and on
PostgreSQL a GIN index over a tsvector.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import TSQUERY

from agent.memory.index_terms import terms_of
from agent.report import Report
from storage.database import Store, metadata

TEXT_INDEX = "findings_text"
"""FTS5 keeps further tables, whose names begin so."""

findings = sa.Table(
    "findings",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, unique=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("watch_id", sa.Text),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Index("findings_by_channel", "channel", "number"),
)

recalls = sa.Table(
    "recalls",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("source_id", sa.Text, primary_key=True),
    sa.Index("recalls_by_source", "source_id"),
)


class FindingIndex(Store):
    async def add(self, run_id: str, channel: str, watch_id: str | None, report: Report) -> None:
        row = {"run_id": run_id, "channel": channel, "watch_id": watch_id, "terms": " ".join(terms_of(report))}
        await self._write(self._database.insert(findings).on_conflict_do_nothing(), row)

    async def reword(self, run_id: str, report: Report) -> None:
        """A report that was taken out stays out."""
        await self._write(findings.update().where(findings.c.run_id == run_id).values(terms=" ".join(terms_of(report))))

    async def remove(self, run_id: str) -> None:
        await self._write(findings.delete().where(findings.c.run_id == run_id))

    async def of_watch(self, channel: str, watch_id: str) -> list[str]:
        query = sa.select(findings.c.run_id).where(findings.c.channel == channel, findings.c.watch_id == watch_id)
        return list((await self._read(query)).scalars())

    async def holds(self, run_ids: Collection[str]) -> bool:
        """In a transaction, they then stay until it ends."""
        query = sa.select(findings.c.run_id).where(findings.c.run_id.in_(run_ids)).with_for_update(read=True)
        return not run_ids or set((await self._read(query)).scalars()) == set(run_ids)

    async def note_sources(self, run_id: str, report: Report) -> None:
        async with self._database.write() as connection:
            await connection.execute(recalls.delete().where(recalls.c.run_id == run_id))
            if sources := {earlier.run_id for earlier in report.earlier}:
                await connection.execute(recalls.insert(), [{"run_id": run_id, "source_id": one} for one in sources])

    async def taken_from(self, run_id: str) -> list[str]:
        """The runs whose reports hold words of this one."""
        return list((await self._read(sa.select(recalls.c.run_id).where(recalls.c.source_id == run_id))).scalars())

    async def search(self, channel: str, weights: Mapping[str, float], limit: int) -> list[str]:
        """Ids of runs, the best and then the newest first.

        A term counts by its weight and its rarity in this channel. The databases' own ranks differ from each other,
        and SQLite's depends on what other channels hold.
        """
        here = sa.select(findings.c.number, findings.c.run_id).where(findings.c.channel == channel)
        if not weights:
            return [row.run_id for row in await self._read(here.order_by(findings.c.number.desc()).limit(limit))]
        scores: defaultdict[tuple[int, str], float] = defaultdict(float)
        for term, weight in weights.items():
            rows = (await self._read(here.where(self._has(term)))).all()
            for number, run_id in rows:
                scores[number, run_id] += weight / (1 + math.log(len(rows)))
        return [run_id for _, run_id in sorted(scores, key=lambda key: (scores[key], key), reverse=True)[:limit]]

    def _has(self, term: str) -> sa.ColumnElement[bool]:
        """The term is quoted, so that nothing in it is read as the syntax of a query."""
        if self._database.is_sqlite:
            text = sa.table(TEXT_INDEX, sa.column("rowid"), sa.column("terms"))
            phrase = '"' + term.replace('"', '""') + '"'
            return findings.c.number.in_(sa.select(text.c.rowid).where(text.c.terms.match(phrase)))
        lexeme = "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"
        vector = sa.func.array_to_tsvector(sa.func.string_to_array(findings.c.terms, sa.literal_column("' '")))
        # Apart, or the planner may go by the channel and make the vector of each of its rows.
        holding = sa.select(findings.c.number).where(vector.bool_op("@@")(sa.cast(lexeme, TSQUERY)))
        return findings.c.number.in_(sa.select(holding.cte("holding").prefix_with("MATERIALIZED")))
