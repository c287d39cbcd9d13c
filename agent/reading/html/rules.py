"""Rules for much-used sites and platforms, read from TOML. A rule that finds no text is passed over."""

import hashlib
import json
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from cssselect import SelectorError
from lxml.cssselect import CSSSelector
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from agent.reading.html.tree import Element
from agent.text import on_site, one_line

_BUILT_IN = Path(__file__).with_name("site_rules.toml")


@cache
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def _valid_selector(selector: str) -> str:
    try:
        _compiled(selector)
    except SelectorError as error:
        raise ValueError(f"{selector!r} is not a CSS selector") from error
    return selector


Selector = Annotated[str, AfterValidator(_valid_selector)]


def select(within: Element, selector: str | None) -> list[Element]:
    return _compiled(selector)(within) if selector else []


def texts(within: Element, selector: str | None) -> list[str]:
    """What the matching elements say; for a meta or time element, what its attribute says."""
    values = (x.get("content") or x.get("datetime") or x.text_content() for x in select(within, selector))
    return [text for value in values if (text := one_line(value))]


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    hosts: list[str] = []
    path: re.Pattern[str] | None = None
    generator: str | None = None
    marker: str | None = None
    kind: Literal["article", "documentation", "forum", "product", "listing"] = "article"
    content: Selector
    remove: Selector | None = None
    title: Selector | None = None
    author: Selector | None = None
    date: Selector | None = None
    post: Selector | None = None
    labels: list[str] = []

    @model_validator(mode="after")
    def _applies_somewhere(self) -> Self:
        if not (self.hosts or self.generator or self.marker):
            raise ValueError("needs hosts, generator or marker")
        return self

    def applies(self, url: str, generator: str, markup: str) -> bool:
        if self.path and not self.path.search(urlsplit(url).path):
            return False
        return (
            any(on_site(url, host) for host in self.hosts)
            or bool(self.generator and self.generator.lower() in generator.lower())
            or bool(self.marker and self.marker in markup)
        )


@dataclass
class SiteRules:
    rules: list[Rule]
    digest: str

    @classmethod
    def load(cls, own_file: str | None = None) -> Self:
        """The operator's rules, then the built-in ones. Raises ValueError, naming the file and the mistake."""
        paths = [Path(own_file).expanduser(), _BUILT_IN] if own_file else [_BUILT_IN]
        rules = [rule for path in paths for rule in _read(path)]
        return cls(rules, hashlib.sha256("".join(rule.model_dump_json() for rule in rules).encode()).hexdigest())


def _read(path: Path) -> list[Rule]:
    try:
        data = path.read_bytes()
        tables = tomllib.loads(data.decode(json.detect_encoding(data)))
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from error
    rules = []
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise ValueError(f"{path}: `{name}` must stand under a rule's heading, such as [my-wiki]")
        hosts = table.get("hosts", [])
        try:
            rules.append(
                Rule(
                    **table
                    | {"name": name, "hosts": hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts}
                )
            )
        except ValidationError as error:
            mistake = error.errors()[0]
            where = " ".join([f"[{name}]", *map(str, mistake["loc"])])
            raise ValueError(f"{path}: {where}: {mistake['msg'].removeprefix('Value error, ')}") from error
    return rules
