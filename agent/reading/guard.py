"""Keeps research away from private addresses, for plain requests and the browser alike."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Iterable

from agent.reading.errors import ReadError
from agent.text import host_of, ip_literal, is_public, is_public_host
from agent.text.messages import translatable

INTERNAL_RULE = translatable(
    "internal pages are read only for full members, and never where another organisation reads along"
)


class Guard:
    def __init__(self, internal_hosts: Iterable[str] = ()) -> None:
        self._allowed = [_allowed_host(entry) for entry in internal_hosts]
        self.refuses_internal = False
        """For research whose asker or audience may not see the operator's internal hosts."""

    def is_internal(self, url: str) -> bool:
        return self.allows_internal(host_of(url), None)

    def allows_internal(self, host: str, port: int | None) -> bool:
        host = _normal_host(host)
        return any(
            (host.endswith(name) if name.startswith(".") else host == name)
            and (port is None or only_port in (None, port))
            for name, only_port in self._allowed
        )

    def check(self, host: str, port: int) -> None:
        """Refuses literal private addresses and local names, without a DNS query."""
        host = _normal_host(host)
        if self.refuses_internal and self.allows_internal(host, None):
            raise ReadError("not_allowed", INTERNAL_RULE)
        if not is_public_host(host) and not self.allows_internal(host, port):
            raise _private(host)

    def check_resolved(self, host: str, port: int, addresses: Iterable[str]) -> None:
        if not self.allows_internal(host, port) and not all(is_public(ipaddress.ip_address(a)) for a in addresses):
            raise _private(host)

    async def resolve(self, host: str, port: int) -> list[str]:
        """Vetted addresses. Connecting to exactly these leaves a second DNS answer no chance to differ."""
        self.check(host, port)
        addresses = await look_up(host)
        self.check_resolved(host, port, addresses)
        return addresses


async def look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _normal_host(host: str) -> str:
    return str(ip_literal(host) or host.lower().rstrip("."))


def _allowed_host(entry: str) -> tuple[str, int | None]:
    """An operator's entry as (host, port); a host with a leading dot stands for its subdomains."""
    entry = entry.split("://")[-1].split("/")[0].removeprefix("*")
    if address := ip_literal(entry):
        return str(address), None
    port = re.search(r":(\d+)$", entry)
    return "." * entry.startswith(".") + host_of(entry.lstrip(".")), int(port[1]) if port else None


def _private(host: str) -> ReadError:
    return ReadError(
        "not_allowed",
        translatable("{host} is a private address (an operator can allow it in FOOTNOTE_INTERNAL_HOSTS)").format(
            host=host
        ),
    )
