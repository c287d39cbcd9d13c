"""The aiohttp sessions behind the fetcher, and their errors as ReadErrors."""

import asyncio
import socket
import ssl
from functools import cache

import aiohttp
import certifi
from aiohttp.abc import AbstractResolver, ResolveResult

from agent.reading.errors import ReadError
from agent.reading.guard import Guard
from agent.reading.options import ReadingOptions
from agent.reading.proxies import Proxy
from agent.text.messages import translatable


class GuardedResolver(AbstractResolver):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await self._guard.resolve(host, port)
        ]

    async def close(self) -> None:
        """Holds nothing."""


@cache
def _tls_context_for(_certificate_file: str | None) -> ssl.SSLContext:
    """The system's authorities, which hold a company's own, and certifi's for a Python that has none."""
    context = ssl.create_default_context()
    if not context.cert_store_stats()["x509_ca"]:
        context.load_verify_locations(certifi.where())
    return context


def tls_context() -> ssl.SSLContext:
    return _tls_context_for(ssl.get_default_verify_paths().cafile)


def open_session(options: ReadingOptions, guard: Guard | None) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(resolver=GuardedResolver(guard) if guard else None, ssl=tls_context(), limit=0)
    return aiohttp.ClientSession(
        connector=connector,
        headers={"User-Agent": options.user_agent},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(connect=options.silence_timeout, sock_read=options.silence_timeout),
        # Real sites send content security policies and cookies far beyond aiohttp's 8 KB.
        max_line_size=65536,
        max_field_size=65536,
        requote_redirect_url=False,
    )


def read_error_for(error: Exception, options: ReadingOptions, proxy: Proxy | None = None) -> ReadError:
    """Never quotes the error itself, whose text may hold an address with a key in it."""
    match error:
        case aiohttp.ClientConnectorError() if proxy and (error.host, error.port) == (proxy.url.host, proxy.url.port):
            return proxy.error_for()
        case aiohttp.ClientHttpProxyError() if proxy:
            return proxy.error_for(error.status)
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", None) or "it could not be verified"
            return ReadError("bad_certificate", translatable("the site's certificate is not valid") + f": {reason}")
        case aiohttp.ClientSSLError():
            return ReadError("unreachable", translatable("no secure connection could be made"))
        case aiohttp.ServerTimeoutError():
            return ReadError(
                "timed_out",
                translatable("the site was silent for {silence_timeout:g} s").format(
                    silence_timeout=options.silence_timeout
                ),
            )
        case asyncio.TimeoutError():
            return ReadError(
                "timed_out",
                translatable("not downloaded within {page_timeout:g} s").format(page_timeout=options.page_timeout),
            )
        case aiohttp.ClientConnectorDNSError():
            return ReadError(
                "unreachable", translatable("the name {host} could not be looked up").format(host=error.host)
            )
        case aiohttp.ClientConnectorError():
            return ReadError("unreachable", translatable("no connection to {host}").format(host=error.host))
        case aiohttp.ClientPayloadError():
            return ReadError("unreachable", translatable("the reply was cut short or garbled"), transient=True)
        case aiohttp.ClientResponseError():
            return ReadError("unreachable", translatable("the reply was not valid HTTP"))
    return ReadError("unreachable", translatable("the connection was dropped"), transient=True)
