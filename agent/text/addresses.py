"""Web addresses: finding them in text, parsing them as a browser would, and telling when two are the same."""

import ipaddress
import re
import socket
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import idna

if TYPE_CHECKING:
    from tldextract import TLDExtract
    from yarl import URL

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

LONGEST_ADDRESS = 16_000
LONGEST_HOST = 1000
"""DNS allows 253 characters; a name may be typed longer than it is once encoded."""

DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]{1,200}")
_IN_TEXT = re.compile(r"https?://(?:(?!\]\()[^\s<>|\"“”，。？；、）])++", re.IGNORECASE)
_TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|mc_[ce]id|igshid|_ga|_hs\w+|mkt_tok|ref_src|ref_url"
    r"|cmpid|ocid|smid|spm|srsltid|guccounter|amp|at_medium|at_campaign",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_NUMERIC_HOST = re.compile(r"(?:(?:0x[0-9a-f]*|\d+)\.){0,3}(?:0x[0-9a-f]*|\d+)")
_PATH_SAFE = "%/:@!$&'()*+,;=~[]|"


def addresses_in(text: str) -> list[str]:
    return list(dict.fromkeys(text[start:end] for start, end in address_spans(text)))


def address_spans(text: str) -> list[tuple[int, int]]:
    return [(found.start(), found.start() + len(_trimmed(found[0]))) for found in _IN_TEXT.finditer(text)]


def replace_addresses(text: str, replacement: str) -> str:
    return _IN_TEXT.sub(lambda found: replacement + found[0][len(_trimmed(found[0])) :], text)


def without_addresses(text: str, replacement: str = "") -> str:
    """On one line."""
    return " ".join(replace_addresses(text, replacement).split())


def _trimmed(address: str) -> str:
    """Without the sentence's own punctuation. A bracket stays if the address opened it, as Wikipedia's do."""
    depth = 0
    for bracket in re.finditer(r"[()]", address):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            address = address[: bracket.start()]
            break
    return address.rstrip(".,;:!?'’]")


def parse_address(address: str) -> "URL":
    """The address to request, from what a person typed or a page linked. Raises ValueError, saying why."""
    from yarl import URL

    if len(address) > LONGEST_ADDRESS:
        raise ValueError(f"the address is longer than {LONGEST_ADDRESS:,} characters")
    address = re.sub(r"[\t\r\n]", "", address.strip().strip("<>\"'“”‘’\ufeff\u200b"))
    if not _SCHEME.match(address):
        address = "https://" + address.removeprefix("//")
    # Browsers read a backslash before the query as a slash; reading it otherwise would give a different host.
    before, mark, after = re.match(r"([^?#]*)([?#]?)(.*)", address, re.DOTALL).groups()  # type: ignore[union-attr]
    try:
        parts = urlsplit(before.replace("\\", "/") + mark + after)
        port, host = parts.port, _ascii_host(unquote(parts.hostname or ""))
    except ValueError as error:
        raise ValueError("that is not a valid web address") from error
    if parts.scheme not in ("http", "https"):
        raise ValueError(f"only http and https addresses are read, not {parts.scheme[:20]}:")
    if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", host) and ip_literal(host) is None:
        raise ValueError("that is not a valid web address")
    if parts.username is not None:
        raise ValueError("addresses with a user name or password are not read")
    authority = f"[{host}]" if ":" in host else host
    if port is not None and port != {"http": 80, "https": 443}[parts.scheme]:
        authority += f":{port}"
    # Escapes stay as written, since signed addresses break when they are normalised.
    path = quote(_without_dots(parts.path), safe=_PATH_SAFE, errors="surrogateescape")
    query = quote(parts.query, safe=_PATH_SAFE + "?", errors="surrogateescape")
    return URL.build(scheme=parts.scheme, authority=authority, path=path, query_string=query, encoded=True)


def _without_dots(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join(kept + [""] * (segments[-1:] in (["."], [".."])))


def _ascii_host(host: str) -> str:
    if len(host) > LONGEST_HOST:
        raise ValueError("no host has so long a name")
    host = host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()
    return str(ip_literal(host) or host)


def ip_literal(host: str) -> IPAddress | None:
    """The address that a host spells, in any form a browser takes: 127.1, 0x7f.0.0.1, 2130706433, [::1]."""
    host = host.strip("[]").rstrip(".").lower()
    try:
        return ipaddress.ip_address(socket.inet_aton(host) if _NUMERIC_HOST.fullmatch(host) else host)
    except (ValueError, OSError):
        return None


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def host_of(url: str) -> str:
    """The lower-case ASCII host of an address or of a bare host name; empty if it has none."""
    url = url.strip()
    try:
        return _ascii_host(urlsplit(url if "//" in url else f"//{url}").hostname or "").rstrip(".")
    except ValueError:
        return ""


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


@lru_cache(4096)
def domain_of(url: str) -> str:
    """The registrable domain: bbc.co.uk, alice.github.io. Under an unknown suffix, the last two labels."""
    host = host_of(url)
    if not host or ip_literal(host):
        return host
    parts = _suffixes()(host)
    if not parts.suffix:
        return ".".join(host.split(".")[-2:])
    return f"{parts.domain}.{parts.suffix}" if parts.domain else host


def canonical_address(url: str) -> str:
    """A key that is equal for spellings of one page. It is for comparing, not for fetching."""
    host = host_of(url)
    try:
        parts = urlsplit(url.strip() if "//" in url else f"//{url.strip()}")
        port = f":{parts.port}" if parts.port not in (None, 80, 443) else ""
    except ValueError:
        return url.strip()
    if not host or parts.scheme not in ("", "http", "https"):
        return url.strip()
    host = re.sub(r"^(?:www|m|amp|mobile)\.(?=.*\.)", "", host)
    path = re.sub(r"/(?:amp|index\.(?:html?|php))$", "", unquote(parts.path).rstrip("/"))
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"https://{host}{port}{path}{'?' if query else ''}{query}{route}"


def path_parts(url: str) -> list[str]:
    try:
        return [part for part in urlsplit(url).path.split("/") if part]
    except ValueError:
        return []


def bare_site(site: str) -> str:
    """A site as people write it, without `site:`, a scheme, `www.` or a wildcard."""
    return re.sub(r"^(?:site:)?(?:https?://)?(?:\*?\.)?(?:www\.)?", "", site.strip().lower()).rstrip("/,")


def on_site(url: str, site: str) -> bool:
    """Whether an address is on a site or its subdomains. The site may carry a path (github.com/qwenlm) or be `.gov`."""
    name, _, folder = bare_site(site).partition("/")
    wanted, folder = host_of(name), folder.strip("/")
    if not wanted or not f".{host_of(url)}".endswith(f".{wanted}"):
        return False
    path = re.split(r"[?#]", url.lower().split("//", 1)[-1])[0].partition("/")[2]
    return not folder or f"{path}/".startswith(f"{folder}/")
