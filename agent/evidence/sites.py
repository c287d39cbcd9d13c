"""The editable table of known sites."""

import csv
import io
import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError, field_validator

from agent.passage import SourceType
from agent.reading.formats.encodings import decode
from agent.text import bare_site, host_of, letters_and_digits, path_parts

BUILT_IN = Path(__file__).with_name("sites.csv")
_END = "# end of the table"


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
    """What others call an outlet when they cite it, or the products that a vendor makes."""

    @field_validator("site", "publisher")
    @classmethod
    def _bare(cls, site: str) -> str:
        return bare_site(site)

    @field_validator("site")
    @classmethod
    def _can_match(cls, site: str) -> str:
        host, slash, folder = site.partition("/")
        if not re.fullmatch(r"[\w.:-]+", host_of(host)) or "/" in folder:
            raise ValueError(f"{site!r} is no suffix, domain, host or host/folder")
        return host_of(host) + slash + folder

    @field_validator("type", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()

    @field_validator("reliability", mode="before")
    @classmethod
    def _from_spreadsheet(cls, value: str) -> str | float:
        number = unicodedata.normalize("NFKC", value).replace(",", ".")
        share = re.fullmatch(r"(\d{1,3}(?:\.\d+)?)\s?%", number)
        return float(share[1]) / 100 if share else number

    @field_validator("labels", "names", mode="before")
    @classmethod
    def _split(cls, value: str) -> list[str]:
        return [part.strip() for part in value.split("|") if part.strip()]


class SiteTable:
    def __init__(self, sites: list[Site]) -> None:
        self._sites = {site.site: site for site in sites}
        self._outlets = {name.lower(): site for site in sites if site.type != "vendor" for name in site.names}
        self._vendors = {
            letters_and_digits(name): site for site in sites[::-1] if site.type == "vendor" for name in site.names
        }

    def find(self, url: str) -> Site | None:
        """The most specific row: a folder before its host, a host before its domain, a domain before its suffix."""
        labels = host_of(url).split(".")
        folder = "".join(path_parts(url)[:1]).lower()
        hosts = [".".join(labels[n:]) for n in range(len(labels))]
        return next((self._sites[key] for h in hosts for key in (f"{h}/{folder}", h) if key in self._sites), None)

    def outlet(self, name: str) -> Site | None:
        return self._outlets.get(name.lower().removeprefix("the "))

    def vendor(self, name: str) -> Site | None:
        return self._vendors.get(letters_and_digits(name))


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
        return parse_table(decode(data, "charset=windows-1252"))  # as spreadsheets save it, unless it is Unicode
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}, {error}") from error


def parse_table(text: str) -> list[Site]:
    """Lines above the header, such as a title or Excel's `sep=`, and columns of the operator's own are passed over."""
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter = _find_header(lines)
    # A quotation mark that is never closed takes in every later line, this last one included.
    reader = csv.reader([*lines[start:], "\n", _END], delimiter=delimiter, skipinitialspace=True)
    header = [cell.strip().lower() for cell in next(reader)]
    _check_header(header, f"line {start + 1}")
    sites, read = [], reader.line_num
    for row in reader:
        cells, where = [" ".join(cell.split()) for cell in row], f"line {start + reader.line_num}"
        if cells and cells != [_END] and cells[-1].endswith(_END):
            raise ValueError(f"line {start + read + 1}: a quotation mark is never closed")
        read = reader.line_num
        if not any(cells) or cells[0].startswith("#") or [cell.lower() for cell in cells] == header:
            continue
        if any(cells[len(header) :]):
            raise ValueError(f"{where}: more cells than the header has; put quotes round a cell that holds a comma")
        given = {key: cell for key, cell in zip(header, cells, strict=False) if cell}
        if "reliability" not in header and (column := _column_of_ratings(given)):
            raise ValueError(f"{where}: the column `{column}` seems to hold ratings; if so, name it `reliability`")
        try:
            sites.append(Site.model_validate(given))
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(f"{where}: {problem['loc'][0]}: {problem['msg']}") from error
    return sites


def _find_header(lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines):
        delimiter = max(",;\t|", key=line.count)
        cells = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
        if "site" in cells and not line.startswith("#"):
            return number, delimiter
    raise ValueError(f"no line is a header: it needs `site`, and may have {', '.join(list(Site.model_fields)[1:])}")


def _check_header(header: list[str], where: str) -> None:
    missing = [name for name in Site.model_fields if name not in header]
    for column, count in Counter(header).items():
        if column in Site.model_fields and count > 1:
            raise ValueError(f"{where}: two columns are named `{column}`")
        if column not in Site.model_fields and (meant := get_close_matches(column[:40], missing, 1, 0.8)):
            raise ValueError(f"{where}: there is no column `{column}`; did you mean `{meant[0]}`?")


def _column_of_ratings(row: dict[str, str]) -> str | None:
    others = (column for column in row if column not in Site.model_fields)
    rating = re.compile(r"[01]?[.,]\d+|\d{1,3} ?%?|high|medium|low", re.IGNORECASE)
    # A whole number may as well count the rows, so its column must also be named like a rating.
    named = (c for c in others if not row[c].isdigit() or re.search("scor|rat(?:e|ing)|trust|weight|quality|cred", c))
    return next((column for column in named if rating.fullmatch(row[column])), None)
