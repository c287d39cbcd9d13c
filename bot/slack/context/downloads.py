"""Downloads a file from Slack, whose token goes to no other host."""

import asyncio
from dataclasses import dataclass

import aiohttp
import structlog
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from agent.failure import Failure
from agent.text.messages import translatable

log = structlog.get_logger()

MAX_BYTES = 20_000_000
MAX_REDIRECTS = 5
SECONDS = 30
TOO_LARGE = Failure(kind="too_large", detail=translatable("it is over {most} MB").format(most=MAX_BYTES // 1000000))
_SLACK_HOSTS = (".slack.com", ".slack-gov.com")


@dataclass(frozen=True)
class Download:
    data: bytes
    is_html: bool


def may_see_token(url: str, api_url: str) -> bool:
    """Only Slack may, or the server that stands for it; and not its API, which a made-up file could point at."""
    try:
        address, api = URL(url), URL(api_url)
    except ValueError:
        return False
    at_slack = address.scheme == "https" and (address.raw_host or "").endswith(_SLACK_HOSTS)
    at_api_host = (address.scheme, address.raw_authority) == (api.scheme, api.raw_authority)
    return (at_slack or at_api_host) and not address.path.lstrip("/").lower().startswith("api/")


async def download(slack: AsyncWebClient, url: str) -> Download | Failure:
    """Through the proxy that the Slack client uses, if it has one."""
    try:
        async with asyncio.timeout(SECONDS), aiohttp.ClientSession(proxy=slack.proxy) as session:
            return await _follow(session, slack, URL(url))
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        remedy = "Let this machine, or its HTTPS_PROXY, reach files.slack.com and files-origin.slack.com."
        log.warning("slack_download_failed", reason=type(error).__name__, remedy=remedy)
        return Failure(kind="unreachable", detail=translatable("the download from Slack failed; please try again"))


async def _follow(session: aiohttp.ClientSession, slack: AsyncWebClient, url: URL) -> Download | Failure:
    """Left to itself, aiohttp drops the token between Slack's own hosts too."""
    for _ in range(MAX_REDIRECTS + 1):
        at_slack = may_see_token(str(url), slack.base_url)
        headers = {"Authorization": f"Bearer {slack.token}"} if at_slack else {}
        async with session.get(url, headers=headers, allow_redirects=False) as reply:
            if reply.status == 200:
                is_html = reply.content_type == "text/html"
                is_sign_in = is_html and ("redir" in url.query or not at_slack)
                return sent_to_sign_in() if is_sign_in else await _body(reply, is_html)
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                return _refused(translatable("Slack answered {status}").format(status=reply.status))
            onward = url.join(URL(reply.headers["Location"]))
        if onward.scheme not in ("https", url.scheme):
            return _refused(translatable("Slack sent me on to an address that is not secure"))
        url = onward
    return _refused(translatable("Slack kept redirecting me"))


async def _body(reply: aiohttp.ClientResponse, is_html: bool) -> Download | Failure:
    data = bytearray()
    async for chunk in reply.content.iter_chunked(1 << 16):
        data += chunk
        if len(data) > MAX_BYTES:
            return TOO_LARGE
    return Download(bytes(data), is_html)


def sent_to_sign_in() -> Failure:
    return _refused(translatable("Slack sent its sign-in page instead"))


def _refused(reason: str) -> Failure:
    log.warning("slack_download_refused", reason=reason)
    return Failure(
        kind="blocked", detail=translatable("{reason}; upload a copy, or paste the text").format(reason=reason)
    )
