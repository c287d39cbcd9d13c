"""Time zones as people name them."""

import re
from functools import cache
from zoneinfo import available_timezones

from agent.text.messages import translate
from bot.watches.errors import WatchError

# People write PST all year and mean the local time, so abbreviations stand for places.
_PLACES = {
    "UTC": "utc gmt z",
    "America/Los_Angeles": "pt pst pdt pacific california san_francisco seattle",
    "America/Denver": "mt mst mdt mountain",
    "America/Chicago": "ct cdt central",
    "America/New_York": "et est edt eastern nyc boston",
    "Europe/London": "bst uk british",
    "Europe/Berlin": "cet cest mez mesz german central_european munich",
    "Europe/Athens": "eet eest",
    "Europe/Lisbon": "wet",
    "Europe/Moscow": "msk",
    "Asia/Kolkata": "india indian delhi mumbai bangalore",
    "Asia/Shanghai": "china beijing",
    "Asia/Hong_Kong": "hkt",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst japan",
    "Asia/Seoul": "kst korea",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
    "America/Sao_Paulo": "brt",
}
_AMBIGUOUS = {"cst": ("America/Chicago", "Asia/Shanghai"), "ist": ("Asia/Kolkata", "Asia/Jerusalem", "Europe/Dublin")}
_OFFSET = re.compile(r"(?:utc|gmt)?_?([+-])_?(\d{1,2})(?::?(\d\d))?")
_FRACTIONAL = {"+5:30": "Asia/Kolkata", "+5:45": "Asia/Kathmandu", "+6:30": "Asia/Yangon", "+9:30": "Australia/Darwin"}


@cache
def _names() -> dict[str, str]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone)
    names = {zone.rsplit("/", 1)[1].lower(): zone for zone in reversed(zones) if not zone.startswith("Etc/")}
    names |= {zone.lower(): zone for zone in zones}
    return names | {name: zone for zone, aliases in _PLACES.items() for name in aliases.split()}


def zone_named(words: str, own_zone: str = "UTC") -> str | None:
    """The IANA name for "Europe/Berlin", "Berlin time", "CET" or "UTC+2"; None if the words name no zone."""
    name = re.sub(r"^in |(?: standard| daylight)? time(?: ?zone)?$", "", words.strip(" (),.").lower())
    name = name.replace("−", "-").replace(" ", "_")
    if name in ("my", "local"):
        return own_zone
    if choices := _AMBIGUOUS.get(name):
        if own_zone in choices:
            return own_zone
        raise WatchError(
            translate(
                "{name} can mean {choices}. Name the one you mean.", name=name.upper(), choices=" or ".join(choices)
            )
        )
    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset[1], int(offset[2]), offset[3] or "00"
        if minutes != "00":
            return _FRACTIONAL.get(f"{sign}{hours}:{minutes}")
        # The Etc zones count westwards.
        return _names().get(f"etc/gmt{'-' if sign == '+' else '+'}{hours}") if hours else "UTC"
    return _names().get(name)
