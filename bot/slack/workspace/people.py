"""Who somebody is in the workspace."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bot.slack.events import Json
from bot.slack.workspace.identity import Identity


@dataclass(frozen=True)
class Person:
    is_admin: bool
    is_outsider: bool
    is_guest: bool
    timezone: str


def person_of(info: Json, team: str | None, me: Identity, is_named_admin: bool) -> Person:
    """`team` is the person's workspace as an event names it. With no `info` from Slack, nobody gains a right."""
    ours = {me.team_id, me.enterprise_id} - {None, ""}
    same_organisation = (info.get("enterprise_user") or {}).get("enterprise_id") in ours
    teams = {team, info.get("team_id")} - {None, ""}
    is_outsider = bool(info.get("is_stranger")) or (not same_organisation and bool(teams - ours))
    return Person(
        # An outsider may well be an admin, of their own workspace.
        is_admin=is_named_admin or (is_slack_admin(info) and not is_outsider),
        is_outsider=is_outsider,
        is_guest=not info or is_outsider or bool(info.get("is_restricted") or info.get("is_ultra_restricted")),
        timezone=_known_zone(info.get("tz")),
    )


def is_slack_admin(info: Json) -> bool:
    return bool(info.get("is_admin") or info.get("is_owner") or info.get("is_primary_owner"))


def _known_zone(name: str | None) -> str:
    try:
        return ZoneInfo(name or "UTC").key
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"
