"""Tells commands from questions. A text is a command only if the whole of it reads as one."""

import difflib
import re
from dataclasses import dataclass, field
from typing import Literal

from bot.policy.changes import BY_NAME, SETTINGS

CommandName = Literal["help", "limits", "changes", "usage", "admin", "stop", "forget", "continue", "deeper"]

_PHRASES: dict[CommandName, str] = {
    "help": r"|help(?: me| (?:with )?(?:limits|usage|watch(?:es)?|commands))?|commands|what can you do|"
    r"how do (?:you work|i use you)|帮助",
    "limits": r"(?:show )?(?:limits?|settings)(?: show| list| help)?",
    "changes": r"(?:limits?|settings) (?:history|changes|log)",
    "usage": r"(?:show )?usage(?: today| this month)?",
    "admin": r"admin|usage (?:all|admin)",
    "stop": r"(?:(?:ok|okay|no|wait),? )?(?:stop|cancel)(?: it| that| this| now| researching| searching)?"
    r"(?:[,!] (?:thanks?(?: you)?|sorry|stop|wrong \w+|i .{1,40}|that.{1,40}))?|forget it|never ?mind|nvm|停止?",
    "forget": r"forget(?: this| (?:this|the) (?:thread|conversation))?",
    "continue": r"continue|go on|keep going|carry on|继续",
    "deeper": r"(?:dig|go) deeper",
}
MAX_ASSIGNMENTS = 3 * len(SETTINGS)
_KNOWN = "|".join(sorted(BY_NAME, key=len, reverse=True))
_LIMITS = re.compile(r"(?:set )?(?:limits?|settings)[:,]? (?:set )?(.+)", re.I | re.S)
_OPENS_ASSIGNMENT = re.compile(
    rf"[\w-]{{2,}} ?=|(?:{_KNOWN})(?: ?:|$| (?:to )?[-$]?\d)|depth (?:quick|standard|deep)\b"
    r"|(?:searches|steps|library) \S+$|(?:block|prefer|only) \S+\.\w|context [\"“'‘]",
    re.I,
)
_NAME = re.compile(rf"[\s,;]*(?:and )?(?:([\w-]+) ?[=:] ?|({_KNOWN})(?: (?:to )?|$))", re.I)
_NEXT_NAME = re.compile(rf"(?<![\s,;])[\s,;]++(?:and )?(?=[\w-]+ ?=|(?:{_KNOWN})(?: ?:| |$))", re.I)
_NEXT_NAME_IN_PROSE = re.compile(rf"(?<![\s,;])[\s,;]++(?=(?:{_KNOWN}) ?=)", re.I)
_QUOTED = re.compile(r"""(?:["“„«](.*?)["”“»]|['‘](.*?)['’])(?=[\s,;.]|$)""", re.S)


@dataclass(frozen=True)
class Command:
    name: CommandName
    assignments: dict[str, str] = field(default_factory=dict)
    """For `limits`: what was typed for each setting, not yet checked."""


def parse_command(text: str) -> Command | None:
    text = " ".join(text.replace("＝", "=").replace("`", "").split())
    words = re.sub(r"^please,? |,? (?:please|pls)$", "", text.lower().strip("*_/?!.。！？ "))
    for name, phrase in _PHRASES.items():
        if re.fullmatch(phrase, words):
            return Command(name)
    if re.fullmatch(r"(?:limits?|settings) (?:reset|defaults?)|reset (?:limits|settings)", words):
        return Command("limits", {setting.name: "default" for setting in SETTINGS})
    limits = _LIMITS.fullmatch(text)
    if not limits or not _OPENS_ASSIGNMENT.match(limits[1]):
        return None
    if limits[1].lower().rstrip("?") in BY_NAME:  # With no value, it would empty a list of sites.
        return Command("limits")
    typed = _assignments(limits[1])
    is_question = text.endswith("?") and not ("=" in text and next(iter(typed), "") in BY_NAME)
    return None if is_question else Command("limits", typed)


def mistyped_command(text: str) -> str | None:
    """The command that a lone word, or the word before some settings, was probably meant to be."""
    word, _, rest = text.lower().partition(" ")
    if rest and not _OPENS_ASSIGNMENT.match(rest):
        return None
    close = difflib.get_close_matches(word, ["help", "limits", "usage", "admin", "watch", "stop", "forget"], 1, 0.75)
    return close[0] if close and close[0] != word else None


def _assignments(text: str) -> dict[str, str]:
    """What cannot be read becomes a name with no value, so that the command is refused for it."""
    typed: dict[str, str] = {}
    for _ in range(MAX_ASSIGNMENTS):
        if not (named := _NAME.match(text)):
            break
        name, text = (named[1] or named[2]).lower().replace("-", "_"), text[named.end() :]
        if quoted := _QUOTED.match(text):
            typed[name], text = quoted[1] or quoted[2] or "", text[quoted.end() :]
            continue
        is_prose = name == "context"
        following = (_NEXT_NAME_IN_PROSE if is_prose else _NEXT_NAME).search(" " + text)
        end = max(following.start() - 1, 0) if following else len(text)
        typed[name], text = text[:end] if is_prose else text[:end].rstrip(" ,;."), text[end:]
    return typed | {text.strip(" ,;"): ""} if text.strip(" ,;.") else typed
