"""A change in plain words."""

import re

from rapidfuzz.distance import Postfix, Prefix

from agent.digests.pages.change import Change
from agent.document import DISABLED, STRUCK_OUT
from agent.table import NO, YES
from agent.text import UNSPACED, shortened
from agent.text.messages import translatable, translate
from agent.text.money import find_amounts

_LONGEST_PLACE = 70
_WHOLE_VALUE = 40
_WORD = re.compile(rf"[{UNSPACED}] ?|[^\s{UNSPACED}]+\s*")
_DAY_OR_YEAR = re.compile(r"\d{1,4}[.,]? ?")
_PARTS = {
    "section": (translatable("new section “{new}”"), translatable("removed section “{old}”")),
    "row": (translatable("new row “{new}”"), translatable("removed row “{old}”")),
    "column": (translatable("new column “{new}”"), translatable("removed column “{old}”")),
    "table": (translatable("new table “{new}”"), translatable("removed table “{old}”")),
}
_ORDERING = re.compile(r"basket|cart|bag\b|buy|order|warenkorb|kaufen|panier|acheter|carrito|comprar|carrello", re.I)


def describe(change: Change, page_title: str, most: int) -> str:
    """Each text in it has at most about `most` characters, and an ellipsis shows where one was cut."""
    names = [name for name in change.where if name and name != page_title] or [
        name
        for name in change.where[-1:]
        if name and (change.subject == "availability" or find_amounts(change.new[:_WHOLE_VALUE]))
    ]
    place = " › ".join(shortened(name, _LONGEST_PLACE).rstrip(".:") for name in names[-3:])
    what = _what(change, most)
    opens_with_page_text = what.startswith(tuple(filter(None, [change.old[:3], change.new[:3]])))
    return f"{place}: {what}" if place else what if opens_with_page_text else what[0].upper() + what[1:]


def _what(change: Change, most: int) -> str:
    old, new, content = (shortened(text, most) for text in (change.old, change.new, change.content))
    if change.subject == "move":
        return translate("“{content}” moved from {old} to {new}", content=content, old=old, new=new)
    if change.subject == "availability":
        return translate("was {old}, is now {new}", old=old, new=new)
    if change.subject in _PARTS:
        is_offer = change.subject == "section" and find_amounts(change.content[:_WHOLE_VALUE])
        added, removed = (
            (translatable("added “{new}”"), translatable("removed “{old}”")) if is_offer else _PARTS[change.subject]
        )
        told = translate(added if new else removed, old=old, new=new)
        return f"{told} ({content})" if content else told
    if marked := _mark(change.old, change.new, most):
        return marked
    if not old or not new:
        return translate("added “{new}”", new=new) if new else translate("removed “{old}”", old=old)
    if change.subject == "title" and not re.search(r"\d", change.old + change.new):
        return translate("“{old}” is now called “{new}”", old=old, new=new)
    return _edit(change.old, change.new, most)


def _mark(old: str, new: str, most: int) -> str:
    """A change that only a tick, a line through the text or a button's state shows."""
    plain = [text.replace(YES, "").replace(NO, "").strip() for text in (old, new)]
    if plain[0] == plain[1] and (YES in old) != (YES in new):
        if words := shortened(plain[0], most):
            return (
                translate("gained “{words}”", words=words) if YES in new else translate("lost “{words}”", words=words)
            )
        was, now = (YES if YES in text else NO if NO in text else translate("blank") for text in (old, new))
        signs = translate("{old} to {new}", old=was, new=now)
        return translate("gained ({signs})", signs=signs) if YES in new else translate("lost ({signs})", signs=signs)
    if (label := old.replace(DISABLED, "").strip()) == new.replace(DISABLED, "").strip():
        if _ORDERING.search(label):
            return translate("can no longer be ordered") * (DISABLED in new) or translate("can be ordered now")
        words = shortened(label, most)
        return (
            translate("“{words}” is now disabled", words=words)
            if DISABLED in new
            else translate("“{words}” is no longer disabled", words=words)
        )
    for text, other, state in (
        (new, old, translatable("“{words}” is struck out")),
        (old, new, translatable("“{words}” is no longer struck out")),
    ):
        struck = [_unmarked(found) for found in STRUCK_OUT.finditer(text) if found[0] not in other]
        whole = STRUCK_OUT.sub(_unmarked, text)
        if struck and (whole == STRUCK_OUT.sub(_unmarked, other) or other.startswith(whole.removesuffix("…"))):
            return translate(state, words=shortened(" … ".join(struck), most))
    return ""


def _unmarked(struck: re.Match[str]) -> str:
    return struck[0].partition(": ")[2][:-1]


def _edit(old: str, new: str, most: int) -> str:
    live = [" ".join(STRUCK_OUT.sub("", text).split()) for text in (old, new)]
    if all(live) and live[0] != live[1]:
        old, new = live
    before, after = _WORD.findall(old), _WORD.findall(new)
    start = Prefix.similarity(before, after)
    end = Postfix.similarity(before[start:], after[start:])
    # The figures beside a changed word belong with it, as in a date.
    if len(new) > _WHOLE_VALUE and start + end < min(len(before), len(after)):
        start -= bool(start) and bool(_DAY_OR_YEAR.fullmatch(after[start - 1]))
        end -= bool(end) and bool(_DAY_OR_YEAR.fullmatch(after[-end]))
    was, now = ("".join(words[start : len(words) - end]).strip() for words in (before, after))
    if max(len(old), len(new)) <= _WHOLE_VALUE:
        if not start and all(len(part.split()) == 1 and re.search(r"\d", part) for part in (was, now)):
            return translate("{old} to {new}", old=was, new=new)
        is_figure = all(re.match(r"\W{0,3}\d", text) and not re.search("[–-].| to ", text[1:]) for text in (old, new))
        return (
            translate("{old} to {new}", old=old, new=new)
            if is_figure
            else translate("was “{old}”, now “{new}”", old=old, new=new)
        )
    if len(was) + len(now) > min(len(new), most):
        lead = "".join(after[max(0, start - 3) : start])
        cut = "…" * (start > 3)
        was, now = (shortened(cut + lead + "".join(words[start:]), most) for words in (before, after))
        return translate("was “{old}”, now “{new}”", old=was, new=now)
    at = len("".join(after[:start]))
    begin = 0 if len(new) <= most else new.find(" ", max(0, at - most // 3), at) + 1 or max(0, at - most // 3)
    begin = begin if at > most // 3 else 0
    context = "…" * bool(begin) + shortened(new[begin:], most + len(now))
    if was[-1:] == now[-1:] and was[-1:] in ".,;:" and min(len(was), len(now)) > 1:
        was, now = was[:-1], now[:-1]
    if was and now:
        return translate("“{was}” is now “{now}” in “{context}”", was=was, now=now, context=context)
    return (
        translate("added “{now}” in “{context}”", now=now, context=context)
        if now
        else translate("removed “{was}”, leaving “{context}”", was=was, context=context)
    )
