"""Countries and US states, so that "Which country" is never answered with a city."""

import re
from functools import cache

from babel import Locale

_NOT_COUNTRIES = """AC AI AQ AS AW AX BL BM BQ BV CC CK CP CQ CW CX DG EA EH EU EZ FK FO GF GG GI GP GS GU HK HM IC IM
IO JE KY MF MO MP MQ MS NC NF NU PF PM PN PR QO RE SH SJ SX TA TC TF TK UM UN VG VI WF XA XB YT ZZ"""
"""Territories, unions and test entries among Babel's regions."""
# As the news writes them, where Babel does not. Other spellings follow a name, after "/".
_OWN_SPELLINGS = {
    "BA": "Bosnia and Herzegovina/Bosnia",
    "CD": "Democratic Republic of the Congo/Democratic Republic of Congo",
    "CG": "Congo",
    "CI": "Ivory Coast/Côte d'Ivoire",
    "CV": "Cape Verde/Cabo Verde",
    "CZ": "Czech Republic/Czechia",
    "GB": "United Kingdom/UK/U.K./Britain, England, Northern Ireland, Scotland, Wales",
    "MM": "Myanmar/Burma",
    "PS": "Palestine",
    "TL": "East Timor/Timor-Leste",
    "TR": "Turkey/Türkiye",
    "AE": "United Arab Emirates/UAE",
    "US": "United States/US/U.S./USA",
    "VC": "Saint Vincent and the Grenadines",
}
_STATES = """Alabama/Ala., Alaska, Arizona/Ariz., Arkansas/Ark., California/Calif., Colorado/Colo.,
Connecticut/Conn., Delaware/Del., Florida/Fla., Georgia/Ga., Hawaii, Idaho, Illinois/Ill., Indiana/Ind., Iowa,
Kansas/Kan., Kentucky/Ky., Louisiana/La., Maine, Maryland/Md., Massachusetts/Mass., Michigan/Mich., Minnesota/Minn.,
Mississippi, Missouri/Mo., Montana/Mont., Nebraska/Neb., Nevada/Nev., New Hampshire/N.H., New Jersey/N.J.,
New Mexico/N.M., New York/N.Y., North Carolina/N.C., North Dakota/N.D., Ohio, Oklahoma/Okla., Oregon/Ore.,
Pennsylvania/Pa., Rhode Island/R.I., South Carolina/S.C., South Dakota/S.D., Tennessee/Tenn., Texas, Utah,
Vermont/Vt., Virginia/Va., Washington/Wash., West Virginia/W.Va., Wisconsin/Wis., Wyoming/Wyo."""


def _spellings(names: str) -> dict[str, str]:
    entries = [name.strip().split("/") for name in names.split(",")]
    return {spelling: entry[0] for entry in entries for spelling in entry}


COUNTRIES = _spellings(
    ",".join(
        _OWN_SPELLINGS.get(code) or name.replace("&", "and").replace("St.", "Saint")
        for code, name in Locale("en").territories.items()
        if code.isalpha() and code not in _NOT_COUNTRIES
    )
)
STATES = _spellings(_STATES)


def members_of(focus: str) -> dict[str, str]:
    """Each spelling and its usual name, when the kind is one that is listed here."""
    if re.search(r"\b(?:country|nation)$", focus, re.I):
        return COUNTRIES
    is_state = re.fullmatch(r"(?:(?:US|U\.S\.|American|[a-z]+|\w+ern|New England) )*state", focus)
    return STATES if is_state else {}


def find_places(text: str, members: dict[str, str]) -> list[re.Match[str]]:
    return [match for match in _pattern().finditer(text) if match[0] in members] if members else []


@cache
def _pattern() -> re.Pattern[str]:
    names = sorted({*COUNTRIES, *STATES}, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w| (?:City|Times|Post)\b)")
