"""The editable table of known sites."""

import csv
import io
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError, field_validator

from agent.passage import SourceType
from agent.reading.addresses import host_of

BUILT_IN = Path(__file__).with_name("sites.csv")


class Site(BaseModel):
    site: str = Field(min_length=1)
    type: SourceType = "other"
    reliability: float = Field(0.5, ge=0, le=1)
    reason: str = "listed in the operator's table"
    labels: list[str] = []
    """Caveats to show. `by-author` and `by-account` instead say who counts as an origin there."""
    publisher: str = ""
    """Another site with the same owner."""
    names: list[str] = []
    """What others call an outlet when they relay it, or the products that a vendor makes."""

    @field_validator("site", "publisher")
    @classmethod
    def _bare(cls, site: str) -> str:
        return re.sub(r"^(?:https?://)?(?:www\.|\*?\.)?", "", site.lower()).rstrip("/")

    @field_validator("type", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()

    @field_validator("reliability", mode="before")
    @classmethod
    def _decimal_comma(cls, value: Any) -> Any:
        return value.replace(",", ".") if isinstance(value, str) else value

    @field_validator("labels", "names", mode="before")
    @classmethod
    def _parted(cls, value: str) -> list[str]:
        return [part.strip() for part in value.split("|") if part.strip()]


class SiteTable:
    def __init__(self, sites: list[Site]) -> None:
        self._sites = {site.site: site for site in sites}
        self._outlets = {name.lower(): site for site in sites if site.type != "vendor" for name in site.names}

    def find(self, url: str) -> Site | None:
        """The most specific row: a folder before its host, a host before its domain, a domain before its suffix."""
        labels = host_of(url).split(".")
        folder = "".join(path_parts(url)[:1]).lower()
        hosts = [".".join(labels[n:]) for n in range(len(labels))]
        return next((self._sites[key] for h in hosts for key in (f"{h}/{folder}", h) if key in self._sites), None)

    def outlet(self, name: str) -> Site | None:
        return self._outlets.get(name.lower().removeprefix("the "))


def path_parts(url: str) -> list[str]:
    try:
        return [part for part in urlsplit(url).path.split("/") if part]
    except ValueError:
        return []


@cache
def load_table(extra: Path | None = None) -> SiteTable:
    """Raises ValueError naming the file and line of a bad row."""
    return SiteTable(_read(BUILT_IN) + (_read(extra.expanduser()) if extra else []))


def _read(path: Path) -> list[Site]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")  # As spreadsheets save it on Windows.
    first = next((line for line in text.splitlines() if line.strip() and not line.startswith("#")), "")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=max(",;\t", key=first.count), skipinitialspace=True)
    header: list[str] = []
    sites = []
    for row in reader:
        cells = [cell.strip() for cell in row]
        if not any(cells) or cells[0].startswith("#"):
            continue
        where = f"{path}, line {reader.line_num}"
        if not header:
            header = [cell.lower() for cell in cells]
            if "site" not in header or not set(header) <= {*Site.model_fields, ""}:
                raise ValueError(f"{where}: the header needs `site`, and may have {', '.join(Site.model_fields)}")
        elif any(cells[len(header) :]):
            raise ValueError(f"{where}: more cells than the header has; put quotes round a cell that holds a comma")
        else:
            try:
                sites.append(Site.model_validate({key: cell for key, cell in zip(header, cells, strict=False) if cell}))
            except ValidationError as error:
                problem = error.errors()[0]
                raise ValueError(f"{where}: {problem['loc'][0]}: {problem['msg']}") from error
    return sites
