"""Reads a full calendar date from text. A date that is partial, ambiguous or impossible is no date."""

import re
from datetime import UTC, date, datetime, timedelta

from agent.text.months import MONTHS

_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"\b(?P<month>{_MONTH})\.? {_DAY},? {_YEAR}(?!\d)",
        rf"(?<![\d:]){_DAY}\.?[ -](?:de |of )?(?P<month>{_MONTH})\.?,?[ -](?:de )?{_YEAR}(?!\d)",
        rf"(?<![\d.])(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}(?!\d)",
        rf"(?<![\d/-])(?P<either>\d\d?)[/-](?P<other>\d\d?)[/-]{_YEAR}(?!\d)",
        rf"^(?:D:)?{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:$|T|\d{{4}})",
    )
]
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")


def parse_date(text: str) -> date | None:
    """The first date in the text, on the calendar of whoever wrote it: no time zone is applied."""
    found = find_date(text)
    return found[0] if found else None


def find_date(text: str) -> tuple[date, int] | None:
    """The first date, and the offset at which it starts."""
    if not _HAS_YEAR.search(text):
        return None
    matches = sorted(filter(None, (form.search(text) for form in _FORMS)), key=re.Match.start)
    return next(((day, match.start()) for match in matches if (day := _date_of(match.groupdict()))), None)


def _date_of(parts: dict[str, str]) -> date | None:
    if "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if month != day <= 12:
            return None
    else:
        month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.get(parts["month"].lower(), 0)
        day = int(parts["day"])
    try:
        found = date(int(parts["year"]), month, day)
    except ValueError:
        return None
    # Unset clocks give 1970, and a date ahead of today is an event's or a mistake.
    return found if found > date(1970, 1, 2) and found <= datetime.now(UTC).date() + timedelta(days=2) else None
