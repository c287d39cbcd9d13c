"""Kinds of answer whose members can be listed, so that "Which country" is never answered with a city."""

import re
from functools import cache

# Other spellings follow a name, after "/".
_COUNTRIES = """Afghanistan, Albania, Algeria, Andorra, Angola, Antigua and Barbuda, Argentina, Armenia, Australia,
Austria, Azerbaijan, Bahamas, Bahrain, Bangladesh, Barbados, Belarus, Belgium, Belize, Benin, Bhutan, Bolivia,
Bosnia and Herzegovina/Bosnia, Botswana, Brazil, Brunei, Bulgaria, Burkina Faso, Burundi, Cambodia, Cameroon,
Canada, Cape Verde/Cabo Verde, Central African Republic, Chad, Chile, China, Colombia, Comoros, Congo, Costa Rica,
Croatia, Cuba, Cyprus, Czech Republic/Czechia, Democratic Republic of the Congo/Democratic Republic of Congo,
Denmark, Djibouti, Dominica, Dominican Republic, East Timor/Timor-Leste, Ecuador, Egypt, El Salvador, England,
Equatorial Guinea, Eritrea, Estonia, Eswatini, Ethiopia, Fiji, Finland, France, Gabon, Gambia, Georgia, Germany,
Ghana, Greece, Greenland, Grenada, Guatemala, Guinea, Guinea-Bissau, Guyana, Haiti, Honduras, Hungary, Iceland,
India, Indonesia, Iran, Iraq, Ireland, Israel, Italy, Ivory Coast/Côte d'Ivoire, Jamaica, Japan, Jordan, Kazakhstan,
Kenya, Kiribati, Kosovo, Kuwait, Kyrgyzstan, Laos, Latvia, Lebanon, Lesotho, Liberia, Libya, Liechtenstein,
Lithuania, Luxembourg, Madagascar, Malawi, Malaysia, Maldives, Mali, Malta, Marshall Islands, Mauritania, Mauritius,
Mexico, Micronesia, Moldova, Monaco, Mongolia, Montenegro, Morocco, Mozambique, Myanmar/Burma, Namibia, Nauru,
Nepal, Netherlands, New Zealand, Nicaragua, Niger, Nigeria, North Korea, North Macedonia, Northern Ireland, Norway,
Oman, Pakistan, Palau, Palestine, Panama, Papua New Guinea, Paraguay, Peru, Philippines, Poland, Portugal, Qatar,
Romania, Russia, Rwanda, Saint Kitts and Nevis, Saint Lucia, Saint Vincent and the Grenadines, Samoa, San Marino,
São Tomé and Príncipe, Saudi Arabia, Scotland, Senegal, Serbia, Seychelles, Sierra Leone, Singapore, Slovakia,
Slovenia, Solomon Islands, Somalia, South Africa, South Korea, South Sudan, Spain, Sri Lanka, Sudan, Suriname,
Sweden, Switzerland, Syria, Taiwan, Tajikistan, Tanzania, Thailand, Togo, Tonga, Trinidad and Tobago, Tunisia,
Turkey/Türkiye, Turkmenistan, Tuvalu, Uganda, Ukraine, United Arab Emirates/UAE, United Kingdom/UK/U.K./Britain,
United States/US/U.S./USA, Uruguay, Uzbekistan, Vanuatu, Vatican City, Venezuela, Vietnam, Wales, Yemen, Zambia,
Zimbabwe"""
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


COUNTRIES = _spellings(_COUNTRIES)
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
