"""Who somebody is, and what they may see and change. docs/guide/rights.md gives it as a table."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bot.slack.events import Json
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.identity import Identity

GUESTS_CHANGE_NOTHING = "Guests cannot change {what}. A full member of the workspace can."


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


@dataclass(frozen=True)
class Rights:
    """One person's, in one conversation. When Slack does not say who or where, nobody gains a right."""

    user: str
    channel: str
    is_admin: bool
    is_member: bool
    """A full member: neither a guest nor from another organisation."""
    outsiders_read: bool

    @property
    def reads_internal_pages(self) -> bool:
        return self.is_member and not self.outsiders_read

    @property
    def uses_standing_context(self) -> bool:
        """A model would repeat it on request, to whoever reads the answer."""
        return self.changes_settings and not self.outsiders_read

    @property
    def sees_workspace_spend(self) -> bool:
        return self.is_member

    @property
    def changes_settings(self) -> bool:
        """And sees the standing context, and who changed what. To loosen a limit also takes an admin."""
        return self.is_member or is_direct(self.channel)

    def changes(self, owner: str) -> bool:
        """Run, pause, resume or move a watch; forget a thread with the owner's questions in it."""
        return self.is_member or self.user == owner

    def ends(self, owner: str) -> bool:
        """Stop a run, or delete a watch."""
        return self.is_admin or self.user == owner
