"""Numbers and paths as people type them in a setting. Each raises ValueError with the cause."""

import os
import re
import unicodedata
from collections.abc import Mapping
from string import Template

LONGEST_NUMBER = 40
_DOLLARS = re.compile(r"(?:US\$|USD|\$)? ?(.*?) ?(?:\$|USD|dollars?)?", re.IGNORECASE | re.DOTALL)
_TWO_READINGS = re.compile(r"([1-9]\d{0,2})[.,](\d{3})")
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def plain_number(typed: str, dollars: bool = False) -> str:
    """With a decimal point and no separators. What is no number is left for the field to refuse."""
    if len(typed) > LONGEST_NUMBER:
        raise ValueError("it is too long for a number")
    text = unicodedata.normalize("NFKC", typed)
    if dollars and (amount := _DOLLARS.fullmatch(text)):
        text = amount[1]
    if found := _TWO_READINGS.fullmatch(text):
        whole, rest = found.groups()
        small = f"{whole}.{rest}0" if rest[-1] != "0" else f"{whole}.{rest}".rstrip("0").rstrip(".")
        raise ValueError(f"{text} is ambiguous; write {whole}{rest} or {small}")
    if found := _GROUPED.fullmatch(text):
        return found[1].replace(found[2], "") + (f".{found[3]}" if found[3] else "")
    return text.replace(",", ".")


def expanded_path(typed: str, variables: Mapping[str, str]) -> str:
    """With `~`, `$NAME` and `${NAME}` filled in as a shell would: Docker, systemd and .env files do not."""
    try:
        path = os.path.expanduser(Template(typed).substitute(variables))
    except KeyError as error:
        raise ValueError(f"it holds ${error.args[0]}, which is not set") from None
    except ValueError:
        raise ValueError("it holds a $ that is not $NAME or ${NAME}; write $$ for a plain $") from None
    if path.startswith("~"):
        raise ValueError(f"there is no home folder {path.partition('/')[0]}; your own is ~/")
    return path
