"""Who somebody is, and what they may see and change. Who may ask at all is in `Workspace.why_not_allowed`."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bot.slack.events import Json
from bot.slack.workspace.channels import is_direct
from bot.slack.workspace.identity import Identity


@dataclass(frozen=True)
class Person:
    is_admin: bool
    is_outsider: bool = False
    is_guest: bool = False
    timezone: str = "UTC"
    language: str = "en"
    """That in which they use Slack."""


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
        language=str(info.get("locale") or "en").partition("-")[0],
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
        """Not for guests or outsiders, since a model would repeat the standing context on request."""
        return self.may_change_settings and not self.outsiders_read

    @property
    def sees_workspace_spend(self) -> bool:
        return self.is_member

    @property
    def may_change_settings(self) -> bool:
        """They also see the standing context and the record of changes. Only an admin can raise a limit."""
        return self.is_member or is_direct(self.channel)

    def may_change(self, owner: str) -> bool:
        """Run, pause, resume or move a watch; forget a thread with the owner's questions in it."""
        return self.is_member or self.user == owner

    def may_end(self, owner: str) -> bool:
        """Stop a run, or delete a watch."""
        return self.is_admin or self.user == owner
