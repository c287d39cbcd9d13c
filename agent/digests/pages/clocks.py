"""Ages, clocks and countdowns: text that changes because time passes. All text here is folded."""

import re
from datetime import date, timedelta
from functools import cache

from agent.digests.pages.time_words import END, START, time_words
from agent.text import find_dates

_STAMP = (
    r"(?<!\bbe )(?<!\bis )(?<!\bare )(?<!\bnext )"  # these say when something will be, or always is
    r"(?:updated|modified|generated|rendered|refreshed|retrieved|reviewed|fetched|timestamp|checked at"
    r"|last (?:update|check(?:ed)?|edited|sync(?:ed)?|seen|refresh)|(?:current|local|server) (?:time|date)|today is"
    r"|today date|the time is(?: now)?|time now|it is now|aktualisiert|(?:letzte )?aktualisierung|zuletzt geandert"
    r"|stand|serverzeit|mise? a jour|actualizad[oa]|(?:ultima )?actualizacion|atualizad[oa]|atualizacao|aggiornat[oa]"
    r"|aggiornamento|bijgewerkt|uppdaterad|opdateret|oppdatert|aktualizacja|zaktualizowano|aktualizovano|guncelleme"
    r"|обновлено|обновление|оновлено|更新(?:时间|時間|于|日時|日)?|当前时间|업데이트"
    # "As of" also says when a rule begins.
    r"|(?:(?<![^(·|])|(?<=[·|.] )|(?:prices?|rates?|data|figures|status|stock|correct|current|accurate) )as of"
    r"(?![^.·|]{0,200}\b(?:will|is|are|must|no longer)\b)|as of(?= [^.]{0,24}\d:\d\d)"
    r"|^(?:time|now|ts)(?=: \d{4}-\d\d-\d\dt))"
)
_LINK = r"(?: (?:by|in)(?: [^\W\d]{1,20}){1,3}?)?(?: (?:on|at|am|um|vom|le|el|em|il|op))?[ :：]{0,3}"
_STAMP_AFTER = "更新|現在|時点|기준"
_RUNS_OUT = re.compile(
    rf"{START}(?:ends?|ending|expires|closes|closing|starts|begins|opens|launch(?:es|ing)?|next|endet|lauft|beginnt"
    r"|startet|termine?|expire(?= dans)|commence|termina|finaliza|acaba|empieza|comienza|comeca|scade|inizia|eindigt"
    rf"|verloopt|slutar|slutter|konczy|konci|закончится|заканчивается|истекает|начнется){END}|结束|截止|开始|終了|종료"
)
_LEFT = re.compile(
    rf"{START}(?:left|remaining|to go|until|countdown|order within|noch|verbleiben\w?|restant\w?\w?|reste|plus que"
    rf"|quedan?|faltan?m?|restam|mancano|nog|kvar|zostało|pozostało|kaldı|осталось|остался){END}|剩|还有|倒计时|残り|あと|남음"
)
_PROMISE = re.compile(
    r"ship|deliver|dispatch|arriv|repl|respon|answer|ready|refund|paid|expire\b|liefer|versand|livr|exped|entreg|envi"
    r"|consegn|sped|lever|dostaw|достав|发货|发送|届|発送|배송"
)
_AFTER_AN_EVENT = re.compile(r"\d [a-z]{1,8} (?:of|after|from(?! now))\b")
_DAY = 86400
_TIMER = re.compile(r"(?<![\d:])\d{1,3}(?: ?: ?\d\d){1,3}(?![\d:])")
_WITH_SECONDS = re.compile(r"\d:\d\d:\d\d")


@cache
def _stamps() -> re.Pattern[str]:
    words = time_words()
    moment = rf"(?:{words.moment.pattern}|{words.present_time.pattern}|1\d{{9}}(?:\d{{3}})?\b)"
    return re.compile(rf"{START}{_STAMP}{_LINK}(?P<moment>{moment})")


@cache
def _stamps_after() -> re.Pattern[str]:
    return re.compile(rf"{time_words().moment.pattern} ?(?:{_STAMP_AFTER})")


def without_clocks(text: str) -> str:
    """Without ages, nor the dates and times that say when the page was made or changed."""
    words = time_words()
    text = words.past_day.sub(" ", words.age.sub(" ", text))
    if re.search(r"\d", text):
        text = _stamps().sub(_without_moment, text)
        text = _stamps_after().sub(" ", text) if re.search(_STAMP_AFTER, text) else text
    return words.present_day.sub(" ", text)


def _without_moment(stamp: re.Match[str]) -> str:
    is_ahead = stamp[0].startswith("as of") and " will " in stamp.string
    return stamp[0] if is_ahead else stamp.string[stamp.start() : stamp.start("moment")]


def has_age(text: str) -> bool:
    words = time_words()
    return any(pattern.search(text) for pattern in (words.age, words.past_day))


def without_moments(text: str) -> str:
    words = time_words()
    return re.sub(r"\b(?:on|am|le|el)  ", " ", words.moment.sub(" ", words.present_time.sub(" ", text)))


def without_countdown(text: str) -> str:
    words = time_words()
    return _TIMER.sub(" ", words.present_day.sub(" ", words.duration.sub(" ", words.future.sub(" ", text))))


def counts_down(old: str, new: str, label: str) -> bool:
    """It must say so, or be one day less: "ships in 3 days" is a promise. Time that is added was not counted down."""
    words, said = time_words(), f"{label} {old}"
    parts = [words.duration_part.findall(text) for text in (old, new)]
    before, after = (sum(int(count) * words.units[unit] for count, unit in found) for found in parts)
    is_timer = bool(_TIMER.search(old) and re.search(r"\b(?:in|dans|en|tra|em):? ?\d{1,3} ?:", said))
    is_timer |= bool(_WITH_SECONDS.search(old) and _LEFT.search(said))
    has_minutes = len(parts[0]) > 1 and words.units[parts[0][-1][1]] <= 60
    if has_minutes and len(parts[0]) > 2:
        return True
    if not (is_timer or parts[0] or words.future.search(old)):
        return False
    if _AFTER_AN_EVENT.search(old):
        return False
    is_a_day_on = before > _DAY and 0 < before - after <= _DAY and words.future.search(old)
    if is_a_day_on and not _PROMISE.search(said):
        return True
    runs_out = _RUNS_OUT.search(said) and (is_timer or words.future.search(said.replace(":", "")))
    return bool(runs_out or _LEFT.search(said)) and (is_timer or has_minutes or after <= before)


def is_running_clock(old: str, new: str, days_read: tuple[date | None, date | None], is_labelled: bool) -> bool:
    """For a date or time that stands alone, which under a label is more likely a deadline or an hour of opening."""
    if not all(time_words().moment.fullmatch(text.strip(" .")) for text in (old, new)):
        return False
    days = [[day for found in find_dates(text.title())[0] for day in found.full_dates] for text in (old, new)]
    pairs = zip(days, days_read, strict=True)
    if all(read and any(abs(day - read) <= timedelta(1) for day in shown) for shown, read in pairs):
        return not is_labelled or days_read[0] != days_read[1] or bool(_WITH_SECONDS.search(new))
    is_ahead = days_read[1] and days[1] and min(days[1]) > days_read[1] + timedelta(1)
    if is_labelled or (is_ahead and not _WITH_SECONDS.search(new)):
        return False
    is_next_day = any(0 <= (later - day).days <= 1 for day in days[0] for later in days[1])
    return is_next_day or bool(_WITH_SECONDS.search(new) or (_TIMER.match(old) and _TIMER.match(new)))
