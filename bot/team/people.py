"""Who somebody is in the workspace."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bot.service import Service
from bot.team.lookup import Json, every_page, remembered


@dataclass(frozen=True)
class Person:
    is_admin: bool
    is_outsider: bool
    is_guest: bool
    timezone: str


async def person(service: Service, user: str, team: str | None = None) -> Person:
    """`team` is the person's workspace as an event names it. When Slack does not answer, nobody gains a right."""
    reply = await remembered(service, f"user:{user}", lambda: service.slack.users_info(user=user))
    info: Json = (reply or {}).get("user") or {}
    ours = {service.identity.team_id, service.identity.enterprise_id} - {None, ""}
    same_organisation = (info.get("enterprise_user") or {}).get("enterprise_id") in ours
    teams = {team, info.get("team_id")} - {None, ""}
    is_outsider = bool(info.get("is_stranger")) or (not same_organisation and bool(teams - ours))
    return Person(
        # An outsider may well be an admin, of their own workspace.
        is_admin=user in named_admins(service) or (_is_slack_admin(info) and not is_outsider),
        is_outsider=is_outsider,
        is_guest=not info or is_outsider or bool(info.get("is_restricted") or info.get("is_ultra_restricted")),
        timezone=_known_zone(info.get("tz")),
    )


def named_admins(service: Service) -> set[str]:
    return {name.strip("<@>").upper() for name in service.settings.admins}


async def slack_admins(service: Service) -> set[str] | None:
    """None when Slack does not list its members."""
    members = await every_page(service.slack.users_list, "members", seconds=600)
    if members is None:
        return None
    return {m["id"] for m in members if _is_slack_admin(m) and not m.get("deleted") and not m.get("is_bot")}


def _is_slack_admin(info: Json) -> bool:
    return bool(info.get("is_admin") or info.get("is_owner") or info.get("is_primary_owner"))


def _known_zone(name: str | None) -> str:
    try:
        return ZoneInfo(name or "UTC").key
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"
