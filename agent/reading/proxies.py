"""Chooses the proxy for an address: FOOTNOTE_PROXY, or else the one that the environment names."""

import asyncio
import contextlib
import ipaddress
import time
from dataclasses import dataclass, field
from urllib.request import getproxies_environment

from yarl import URL

from agent.reading.errors import ReadError
from agent.reading.guard import Guard, look_up
from agent.reading.options import ReadingOptions
from agent.text import ip_literal, on_site

_LOOKUP_SECONDS = 3
_REMEMBERED_SECONDS = 60


@dataclass(frozen=True)
class Proxy:
    url: URL = field(repr=False)
    setting: str
    """The variable that names it, for messages. Its address may hold a password."""

    def error_for(self, status: int | None = None) -> ReadError:
        """Why it did not carry a request: the status that it answered, or None if it could not be reached."""
        if status is None:
            return ReadError("unreachable", f"the proxy in {self.setting} cannot be reached")
        if status == 407:
            return ReadError("unreachable", f"the proxy wants a user name and password in {self.setting}")
        return ReadError("unreachable", f"the proxy answered {status}")


class Proxies:
    def __init__(self, options: ReadingOptions, guard: Guard) -> None:
        self._guard = guard
        self._own = Proxy(URL(options.proxy.get_secret_value()), "FOOTNOTE_PROXY") if options.proxy else None
        self._environment = getproxies_environment()
        self._known: dict[str, list[str]] = {}
        self._known_until = 0.0
        self.look_up = look_up
        """How names become addresses."""

    async def route(self, url: URL) -> Proxy | None:
        """The proxy to use, or None to connect directly. Refuses a private address that a proxy would let us reach."""
        proxy, host = self.choose(url), url.raw_host or ""
        # FOOTNOTE_PROXY was chosen for research, and is trusted with names. A company's general proxy reaches inside.
        if proxy and proxy is not self._own and not ip_literal(host):
            self._guard.check_resolved(host, url.port or 0, await self._addresses(host))
        return proxy

    def choose(self, url: URL) -> Proxy | None:
        if self._own:
            return self._own
        scheme = next((scheme for scheme in (url.scheme, "all") if self._environment.get(scheme, "").strip()), None)
        host, port = url.raw_host or "", url.port or 0
        if not scheme or self._guard.allows_internal(host, port):
            return None
        if any(_covers(entry, host, port) for entry in self._environment.get("no", "").replace(",", " ").split()):
            return None
        return _parse_proxy(self._environment[scheme].strip(), f"{scheme.upper()}_PROXY")

    async def _addresses(self, host: str) -> list[str]:
        """None are known where only the proxy can look up outside names, as on many closed networks."""
        if time.monotonic() > self._known_until:
            self._known, self._known_until = {}, time.monotonic() + _REMEMBERED_SECONDS
        if host not in self._known:
            addresses: list[str] = []
            with contextlib.suppress(OSError):
                addresses = await asyncio.wait_for(self.look_up(host), _LOOKUP_SECONDS)
            self._known[host] = addresses
        return self._known[host]


def _covers(entry: str, host: str, port: int) -> bool:
    """One entry of NO_PROXY: `*`, a network such as 10.0.0.0/8, or a domain with its subdomains and perhaps a port."""
    with contextlib.suppress(ValueError):
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
        return (address := ip_literal(host)) is not None and address in network
    name, _, only_port = entry.partition(":")
    return entry == "*" or (only_port in ("", str(port)) and on_site(host, name))


def _parse_proxy(address: str, setting: str) -> Proxy:
    """An unusable proxy is an error and is never bypassed, since the operator may rely on it."""
    with contextlib.suppress(ValueError):
        url = URL(address if "://" in address else f"http://{address}")
        if url.scheme in ("http", "https") and url.host and url.port:
            return Proxy(url, setting)
    raise ReadError(
        "unreachable",
        f"{setting} does not name an HTTP proxy (SOCKS is not supported); "
        "set FOOTNOTE_PROXY=http://host:port, or NO_PROXY=* to use none",
    )
