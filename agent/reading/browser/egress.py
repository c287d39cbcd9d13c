"""The loopback proxy that all of a page's traffic must pass.

Playwright's routes miss redirects and WebSockets; a proxy sees everything. Each page has one of its own,
which also counts that page's bytes.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import aiohttp
from yarl import URL

from agent.reading.connections import tls_context
from agent.reading.errors import ReadError, too_large
from agent.reading.fetcher import Fetcher
from agent.reading.options import MEGABYTE
from agent.reading.proxies import Proxy

if TYPE_CHECKING:
    from playwright.async_api import ProxySettings

_HEAD_LIMIT = 1 << 18
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"keep-alive:", b"proxy-authorization:")
_Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class EgressProxy:
    """Refuses everything until `open` is set."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._options, self._guard, self._proxies = fetcher.options, fetcher.guard, fetcher.proxies
        self._bytes_left = self._options.max_download_mb * MEGABYTE
        self._connections: set[asyncio.Task[None]] = set()
        self.open = False
        self.errors: dict[str, ReadError] = {}
        """Why a host was not reached, by its name."""

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_HEAD_LIMIT)
        port = self._server.sockets[0].getsockname()[1]
        # Chromium skips its proxy for loopback addresses unless told not to.
        self.settings: ProxySettings = {"server": f"http://127.0.0.1:{port}", "bypass": "<-loopback>"}

    async def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def check_size(self) -> None:
        if self._bytes_left < 0:
            raise too_large(self._options.max_download_mb, "FOOTNOTE_MAX_DOWNLOAD_MB")

    def _accept(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(source, sink))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: sink.close())

    async def _serve(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        # Either side may hang up or talk nonsense; closing the connection is how the browser learns of it.
        with contextlib.suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            request_line, *headers = await _read_head(source)
            method, target, _ = request_line.decode("ascii").split(" ")
            url = URL(f"https://{target}" if method == "CONNECT" else target, encoded=True)
            try:
                async with self._connect(url) as (remote, proxy):
                    if method == "CONNECT":
                        await self._tunnel(url, (source, sink), remote, proxy)
                    else:
                        await self._forward(method, url, headers, (source, sink), remote, proxy)
            except ReadError as error:
                self.errors[url.raw_host or ""] = error
                sink.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")

    @contextlib.asynccontextmanager
    async def _connect(self, url: URL) -> AsyncIterator[tuple[_Streams, Proxy | None]]:
        host, port = url.raw_host or "", url.port or 0
        if not self.open:
            raise ReadError("not_allowed", "no page is being read")
        self.check_size()
        self._guard.check(host, port)
        proxy = await self._proxies.route(url)
        try:
            if proxy:
                remote = await self._dial([proxy.url.raw_host or ""], proxy.url.port or 0, proxy.url.scheme == "https")
            else:
                remote = await self._dial(await self._guard.resolve(host, port), port)
        except OSError as error:
            raise (proxy.error_for() if proxy else ReadError("unreachable", f"no connection to {host}")) from error
        with contextlib.closing(remote[1]):
            yield remote, proxy

    async def _dial(self, hosts: list[str], port: int, secure: bool = False) -> _Streams:
        tls = tls_context() if secure else None
        for host in hosts:
            with contextlib.suppress(OSError):
                async with asyncio.timeout(self._options.silence_timeout / min(len(hosts), 4)):
                    return await asyncio.open_connection(host, port, limit=_HEAD_LIMIT, ssl=tls)
        raise ConnectionError

    async def _tunnel(self, url: URL, browser: _Streams, remote: _Streams, proxy: Proxy | None) -> None:
        if proxy:
            target = f"{url.host_subcomponent}:{url.port}"
            remote[1].write(_head([f"CONNECT {target} HTTP/1.1".encode(), f"Host: {target}".encode(), *_login(proxy)]))
            status = (await _read_head(remote[0]))[0][9:12]
            if status != b"200":
                raise proxy.error_for(int(status))
        browser[1].write(_head([b"HTTP/1.1 200 Connected"]))
        directions = [
            asyncio.create_task(self._copy(*ends)) for ends in ((browser[0], remote[1]), (remote[0], browser[1]))
        ]
        try:
            await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for direction in directions:
                direction.cancel()

    async def _forward(
        self, method: str, url: URL, headers: list[bytes], browser: _Streams, remote: _Streams, proxy: Proxy | None
    ) -> None:
        """One request a connection: a second one on it would go on without having been checked."""
        target = str(url) if proxy else url.raw_path_qs
        length = next((int(line[15:]) for line in headers if line.lower().startswith(b"content-length:")), 0)
        self._bytes_left -= length
        self.check_size()
        remote[1].write(_head([f"{method} {target} HTTP/1.1".encode(), *_closing(headers), *_login(proxy)]))
        remote[1].write(await browser[0].readexactly(length))
        status_line, *reply_headers = await _read_head(remote[0])
        if proxy and status_line[9:12] == b"407":
            raise proxy.error_for(407)
        browser[1].write(_head([status_line, *_closing(reply_headers)]))
        await self._copy(remote[0], browser[1])

    async def _copy(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError):
            while self._bytes_left >= 0 and (chunk := await source.read(1 << 16)):
                self._bytes_left -= len(chunk)
                sink.write(chunk)
                await sink.drain()


def _login(proxy: Proxy | None) -> list[bytes]:
    if not proxy or proxy.url.user is None:
        return []
    return [f"Proxy-Authorization: {aiohttp.encode_basic_auth(proxy.url.user, proxy.url.password or '')}".encode()]


async def _read_head(source: asyncio.StreamReader) -> list[bytes]:
    return (await source.readuntil(b"\r\n\r\n")).rstrip().split(b"\r\n")


def _head(lines: list[bytes]) -> bytes:
    return b"\r\n".join([*lines, b"", b""])


def _closing(headers: list[bytes]) -> list[bytes]:
    return [*(line for line in headers if not line.lower().startswith(_HOP_HEADERS)), b"Connection: close"]
