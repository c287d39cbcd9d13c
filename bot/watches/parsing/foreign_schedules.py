"""Daily and weekly schedules in about twenty languages."""

import re
from datetime import time

from bot.watches.schedule import EVERY_DAY, WEEKDAYS, Dates, PartialSchedule

_WEEKDAY_WORDS = (
    "montags|jeden montag|(?:tous les|chaque|le) lundis?|(?:todos los|cada|los) lunes|по понедельникам",
    "dienstags|jeden dienstag|(?:tous les|chaque|le) mardis?|(?:todos los|cada|los) martes|по вторникам",
    "mittwochs|jeden mittwoch|(?:tous les|chaque|le) mercredis?|(?:todos los|cada|los) miércoles|по средам",
    "donnerstags|jeden donnerstag|(?:tous les|chaque|le) jeudis?|(?:todos los|cada|los) jueves|по четвергам",
    "freitags|jeden freitag|(?:tous les|chaque|le) vendredis?|(?:todos los|cada|los) viernes|по пятницам",
    "samstags|jeden samstag|(?:tous les|chaque|le) samedis?|(?:todos los|cada|los) sábados?|по субботам",
    "sonntags|jeden sonntag|(?:tous les|chaque|le) dimanches?|(?:todos los|cada|los) domingos?|по воскресеньям",
)
_FREQUENCIES: list[tuple[str, tuple[int, ...]]] = [
    (r"每?个?工作日|平日|평일|\b(?:werktags|jeden werktag|en semaine|entre semana|по будням)\b", WEEKDAYS),
    *(
        (rf"每个?(?:周|週|星期|礼拜)[{chinese}]|毎週{japanese}曜日?|매주 {korean}요일|\b(?:{words})\b", (day,))
        for day, (chinese, japanese, korean, words) in enumerate(
            zip([*"一二三四五六", "日天"], "月火水木金土日", "월화수목금토일", _WEEKDAY_WORDS, strict=True)
        )
    ),
    (
        r"每[天日]|每(?=[早晚])|毎日|毎(?=朝)|매일|\b(?:täglich|jeden (?:tag|morgen)|tous les (?:jours|matins)"
        r"|chaque (?:jour|matin)|todos los días|cada (?:día|mañana)|diariamente|todos os dias|todo dia|ogni giorno"
        r"|elke dag|dagelijks|каждый день|каждое утро|ежедневно|щодня|codziennie|každý den|varje dag|hver dag"
        r"|her gün|setiap hari|mỗi ngày|كل يوم|हर दिन)\b",
        EVERY_DAY,
    ),
    (
        r"每[周週]|毎週|매주|\b(?:wöchentlich|jede woche|chaque semaine|cada semana|toda semana|ogni settimana"
        r"|elke week|каждую неделю|еженедельно)\b",
        (0,),
    ),
]
_NUMERAL = r"\d{1,2}|[零一二两三四五六七八九十]{1,3}"
_EASTERN_TIME = re.compile(
    rf"(?P<part>早上|早晨|上午|中午|下午|傍晚|晚上|凌晨|早|晚|午前|午後|朝|夜|오전|오후|아침)? ?(?P<hour>{_NUMERAL})"
    rf"(?:[点點时時시]钟?整?(?:(?P<half>半)| ?(?P<minute>{_NUMERAL})[分분]?)?|:(?P<digits>\d\d))[にの에]?"
)
_WESTERN_TIME = re.compile(
    r"\b(?:um|à|a las?|às|alle|om|в|о|o|kl\.?|saat|pukul|lúc) (?P<hour>\d{1,2})(?:[:.h](?P<digits>\d\d))?"
    r"(?: ?(?:uhr|h|heures?|horas?|uur|утра|часов))?(?P<part> de la tarde| du soir| abends| вечера)?\b",
    re.IGNORECASE,
)
_LATE = ("下午", "傍晚", "晚上", "晚", "午後", "夜", "오후", " de la tarde", " du soir", " abends", " вечера")


def split_foreign_schedule(text: str) -> tuple[PartialSchedule | None, str]:
    """Like `split_schedule`, for these languages."""
    for pattern, days in _FREQUENCIES:
        if found := re.search(pattern, text, re.IGNORECASE):
            rest = text[: found.start()] + text[found.end() :]
            zone = "Asia/Shanghai" if "北京时间" in rest else None
            at, rest = _split_time(rest.replace("北京时间", ""))
            return PartialSchedule(dates=Dates(days=days), times=(at,) if at else None, zone=zone), " ".join(
                rest.split()
            )
    return None, text


def _split_time(text: str) -> tuple[time | None, str]:
    found = _WESTERN_TIME.search(text) or _EASTERN_TIME.search(text)
    if not found:
        return None, re.sub("^(?:早上|上午|朝)", "", text)
    parts = found.groupdict()
    hour = _number(parts["hour"])
    minute = 30 if parts.get("half") else _number(parts["digits"] or parts.get("minute") or "0")
    if parts["part"] in _LATE and hour < 12:
        hour += 12
    if hour > 23 or minute > 59:
        return None, text
    return time(hour, minute), text[: found.start()] + text[found.end() :]


def _number(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    tens, ten, units = numeral.replace("两", "二").rpartition("十")
    value = "零一二三四五六七八九".find
    return (value(tens[-1]) if tens else 1 if ten else 0) * 10 + (value(units[-1]) if units else 0)
