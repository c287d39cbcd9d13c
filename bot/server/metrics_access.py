"""Who may read /metrics, which shows what the workspace spends."""

import asyncio
import hmac
import ipaddress
import os
from pathlib import Path

from aiohttp import HttpVersion11, web

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip")


async def may_read_metrics(request: web.Request, token: str, behind_proxy: bool) -> bool:
    """With a token, whoever shows it. Without one, a program on this machine that asks for itself."""
    if token:
        scheme, _, shown = request.headers.get("Authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(shown.encode(errors="replace"), token.encode())
    if not _is_loopback(request.remote or "") or _was_passed_on(request) or request.transport is None:
        return False
    if not behind_proxy:
        return True
    # A proxy need leave no trace in the request, but it runs under an account of its own.
    ports = [request.transport.get_extra_info(end)[1] for end in ("peername", "sockname")]
    return await asyncio.to_thread(_accounts_connecting, *ports) <= {0, os.geteuid()}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _was_passed_on(request: web.Request) -> bool:
    """Proxies add headers, keep the public host's name, or, as nginx does, speak HTTP/1.0."""
    has_header = any(name.lower().startswith(_PROXY_HEADERS) for name in request.headers)
    host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
    return has_header or not _is_loopback(host.strip("[]")) or request.version < HttpVersion11


def _accounts_connecting(from_port: int, to_port: int) -> set[int]:
    """Only Linux tells."""
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    return {int(row[7]) for row in rows if row[1].endswith(f":{from_port:04X}") and row[2].endswith(f":{to_port:04X}")}
