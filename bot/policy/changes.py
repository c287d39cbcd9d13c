"""Checks a change of channel settings, as typed in `limits` or in the settings dialog."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from pydantic import JsonValue

from agent.text import on_site
from agent.text.messages import translatable, translate
from bot.policy.channels import ChannelPolicy, ceilings, policy_from
from bot.policy.options import PolicyOptions

MAX_CONTEXT = 500
MAX_DOMAINS = 40


@dataclass(frozen=True)
class Setting:
    name: str
    """What people type."""
    field: str
    label: str
    kind: Literal["count", "seconds", "dollars", "depth", "domains", "text", "switch"]
    aliases: tuple[str, ...] = ()
    least: float = 0


SETTINGS = (
    Setting("searches", "searches", translatable("Searches per question"), "count", ("search", "max_searches"), 1),
    Setting("steps", "steps", translatable("Steps per question"), "count", ("step", "max_steps"), 1),
    Setting("time", "seconds", translatable("Time per question"), "seconds", ("seconds",), 10),
    Setting("cost", "cost_usd", translatable("Cost per question"), "dollars"),
    Setting("daily", "daily_usd", translatable("Spend per day"), "dollars", ("budget",)),
    Setting("hourly", "hourly_runs", translatable("Questions per person per hour"), "count", ("runs",), 1),
    Setting("depth", "depth", translatable("Usual depth"), "depth"),
    Setting("prefer", "preferred_domains", translatable("Preferred sites"), "domains", ("preferred",)),
    Setting("block", "blocked_domains", translatable("Blocked sites"), "domains", ("blocked",)),
    Setting("only", "only_domains", translatable("Only these sites"), "domains"),
    Setting("context", "context", translatable("Standing context"), "text"),
    Setting("library", "library", translatable("Team library"), "switch"),
)
BY_NAME = {name: setting for setting in SETTINGS for name in (setting.name, setting.field, *setting.aliases)}

_NOTHING = {"", "none", "-", "off"}
SWITCH = {True: translatable("on"), False: translatable("off")}
_SWITCHED = dict.fromkeys(("on", "yes", "true", "open"), True) | dict.fromkeys(
    ("off", "no", "false", "closed", "none"), False
)
_ANY_SITE = (translatable("any site"), "any", "all")
_NUMBER = r"(\d{1,9}(?:\.\d+)?|\.\d+)"
_DOMAIN = re.compile(r"(?:[^\W_](?:[\w-]{0,61}[^\W_])?\.)*[^\W\d_][\w-]{1,62}")


class BadValue(ValueError):
    """Its message is for the person who typed the value."""


@dataclass(frozen=True)
class ChangeResult:
    changes: dict[str, JsonValue]
    """By field. None returns a setting to the operator's default."""
    problems: dict[str, str]
    """By the name that was typed. With any problem, nothing is to be changed."""


def check_changes(typed: Mapping[str, str], now: ChannelPolicy, options: PolicyOptions, is_admin: bool) -> ChangeResult:
    changes: dict[str, JsonValue] = {}
    problems: dict[str, str] = {}
    defaults = policy_from(options, {})
    for name, text in typed.items():
        setting = BY_NAME.get(name)
        if setting is None:
            problems[name] = translate(
                "There is no setting “{name}”. There are: {names}.",
                name=name[:40],
                names=", ".join(s.name for s in offered(options)),
            )
            continue
        old = getattr(now, setting.field)
        to_default = text.strip().lower() == "default"
        try:
            new = getattr(defaults, setting.field) if to_default else _parse(setting, text.strip(), old, options)
            old_deep, new_deep = if_deep(setting, now), if_deep(setting, defaults) if to_default else new
            if not is_admin:
                _refuse_loosening(setting, old, new)
                _refuse_loosening(setting, old_deep, new_deep, is_deep=True)
        except BadValue as error:
            problems[name] = str(error)
            continue
        # A stored value may only look like the default, as under a lower ceiling.
        if (new, new_deep) != (old, old_deep) or to_default:
            changes[setting.field] = None if to_default else new
    return ChangeResult({} if problems else changes, problems)


def offered(options: PolicyOptions) -> list[Setting]:
    return [setting for setting in SETTINGS if setting.name != "library" or options.library_dir]


def if_deep(setting: Setting, policy: ChannelPolicy) -> JsonValue:
    """The value that deep research goes by."""
    return getattr(policy.deep, setting.field, getattr(policy, setting.field))


def display(setting: Setting, value: object) -> str:
    """A value as people read it, which is also a way to type it."""
    if isinstance(value, bool):
        return SWITCH[value]
    if isinstance(value, list):
        return ", ".join(value) or (_ANY_SITE[0] if setting.name == "only" else translatable("none"))
    if setting.kind == "dollars" and isinstance(value, int | float):
        return f"${value:.2f}" if round(value, 2) == value else f"${value:g}"
    if setting.kind == "seconds" and isinstance(value, int | float):
        return f"{value / 60:g} min" if value % 60 == 0 else f"{value:g} s"
    return str(value) or "none"


def allowed_range(setting: Setting, options: PolicyOptions) -> str:
    return translate(
        "from {first} to {last}",
        first=display(setting, setting.least),
        last=display(setting, ceilings(options)[setting.field]),
    )


def _refuse_loosening(setting: Setting, old: JsonValue, new: JsonValue, *, is_deep: bool = False) -> None:
    if setting.name == "library" and new and not old:
        raise BadValue(translate("Only an admin can open the team's library to a channel. Anyone can close it."))
    if isinstance(old, int | float) and isinstance(new, int | float) and new > old:
        above = display(setting, old)
        if is_deep:
            raise BadValue(
                translate(
                    "Only an admin can raise {name} above {above} for deep research, as its default would. Anyone can"
                    " lower it.",
                    name=setting.name,
                    above=above,
                )
            )
        raise BadValue(
            translate(
                "Only an admin can raise {name} above {above}. Anyone can lower it.", name=setting.name, above=above
            )
        )
    if setting.name == "block" and isinstance(old, list) and isinstance(new, list):
        unblocked = [site for site in old if site not in new]
        if unblocked:
            raise BadValue(
                translate(
                    "Only an admin can unblock {sites}. To add a site: block=+example.com",
                    sites=display(setting, unblocked),
                )
            )
    if setting.name == "only" and old and isinstance(old, list) and isinstance(new, list):
        if not new:
            raise BadValue(translate("Only an admin can open this channel to all sites again."))
        if added := [site for site in new if not any(on_site(str(site), str(allowed)) for allowed in old)]:
            raise BadValue(
                translate(
                    "Only an admin can add {sites} to the sites that this channel is held to. Anyone can remove one.",
                    sites=display(setting, added),
                )
            )


def _parse(setting: Setting, text: str, old: JsonValue, options: PolicyOptions) -> JsonValue:
    if setting.kind == "text":
        if len(text) > MAX_CONTEXT:
            raise BadValue(
                translate(
                    "context can have up to {most} characters; this has {count}.", most=MAX_CONTEXT, count=len(text)
                )
            )
        return "" if text.lower() in _NOTHING else " ".join(text.split())
    text = unicodedata.normalize("NFKC", text).lower()
    if setting.kind == "switch":
        if text not in _SWITCHED:
            raise BadValue(translate("library must be on or off. Whoever runs Footnote here chooses its folder."))
        if _SWITCHED[text] and not options.library_dir:
            raise BadValue(
                translate("There is no library. Whoever runs Footnote here can name one in FOOTNOTE_LIBRARY_DIR.")
            )
        return _SWITCHED[text]
    if setting.kind == "depth":
        if text not in ("quick", "standard", "deep"):
            raise BadValue(translate("depth must be quick, standard or deep."))
        return text
    if setting.kind == "domains":
        return list(_domains(setting, text, [str(site) for site in old] if isinstance(old, list) else []))
    number = _number(setting, text)
    if number is None or not setting.least <= number <= ceilings(options)[setting.field]:
        what = {
            "count": translate("a whole number"),
            "seconds": translate("a time"),
            "dollars": translate("an amount in US dollars"),
        }[setting.kind]
        raise BadValue(
            translate(
                "{name} must be {what} {span}.", name=setting.name, what=what, span=allowed_range(setting, options)
            )
        )
    return number


def _number(setting: Setting, text: str) -> float | None:
    if re.search(r"\d,\d{3}(?!\d)", text):
        raise BadValue(
            translate(
                "{name}: “{text}” could be thousands or decimals. Write it without a comma.",
                name=setting.name,
                text=text[:20],
            )
        )
    text = text.replace(",", ".")
    if setting.kind == "dollars":
        found = re.fullmatch(rf"(?:us)?\$? ?{_NUMBER} ?(?:\$|usd|dollars?|(c|¢|cents?))?", text)
        return round(float(found[1]) / (100 if found[2] else 1), 4) if found else None
    if setting.kind == "seconds":
        found = re.fullmatch(rf"{_NUMBER} ?(?:s|secs?|seconds?|(m|mins?|minutes?))?", text)
        return round(float(found[1]) * (60 if found[2] else 1)) if found else None
    return int(float(text)) if re.fullmatch(r"\d{1,9}(\.0)?", text) else None


def _domains(setting: Setting, text: str, old: list[str]) -> list[str]:
    """A plain list replaces the old one; a list that starts with + or - edits it."""
    if text in _NOTHING or (setting.name == "only" and text in _ANY_SITE):
        return []
    words = [word for word in re.split(r"[\s,;]+", text) if word and word != "and"]
    sites = list(old) if text[0] in "+-" else []
    adding = True
    for word in words:
        if word[0] in "+-":
            adding = word[0] == "+"
        if word in ("+", "-"):
            continue
        site = _domain(setting, word.lstrip("+-"))
        if adding and site not in sites:
            sites.append(site)
        elif not adding and site in sites:
            sites.remove(site)
        elif not adding and setting.name == "only":
            # Saying that nothing changed would let them think that the site is out of use.
            raise BadValue(translate("{site} is not on the list. To keep it out, use block=+{site}", site=site))
    if len(sites) > MAX_DOMAINS:
        raise BadValue(translate("{name} can list up to {most} sites.", name=setting.name, most=MAX_DOMAINS))
    return sites


def _domain(setting: Setting, word: str) -> str:
    try:
        host = urlsplit(word if "://" in word else f"//{word}").hostname or ""
    except ValueError:
        host = ""
    site = host.removeprefix("*.").removeprefix("www.").strip(".")
    if "." not in site or len(site) > 70 or not _DOMAIN.fullmatch(site):
        raise BadValue(
            translate(
                "{name} takes sites such as example.com, and “{word}” is not one.", name=setting.name, word=word[:40]
            )
        )
    return site
