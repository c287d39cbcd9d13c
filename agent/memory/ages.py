"""How long ago something was found out, in the asker's own days."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from agent.text.messages import translate, translate_count


def day_in(zone: str, moment: datetime) -> date:
    return moment.astimezone(ZoneInfo(zone)).date()


def age(day: date, today: date) -> str:
    days = (today - day).days
    return translate_count(days, "{count:,} day ago", "{count:,} days ago") if days > 0 else translate("earlier today")
