"""Turns a response's status, or the address that it was redirected to, into a ReadError."""

import re
from urllib.parse import urlsplit

import structlog

from agent.reading.errors import ReadError
from agent.reading.options import ReadingOptions
from agent.reading.response import Response
from agent.text import host_of, on_site, one_line
from agent.text.messages import translatable

log = structlog.get_logger()

_NEED_A_CONTACT = ("sec.gov", "wikipedia.org", "wikimedia.org")
_ASKS_FOR_AGENT = re.compile(rb"(?:declare|set|identify|provide|update|updating)\b[^.<>]{0,60}\buser[- ]agent", re.I)
_TITLE = re.compile(rb"<title>([^<]{1,100})</title>", re.I)
_CHALLENGE = re.compile(
    rb"captcha|just a moment|cf[-_]chl|challenge-platform/h/|datadome|_incapsula_|are (?:you )?(?:a )?(?:human|robot)"
    rb"|checking your browser|unusual traffic|ddos-guard",
    re.IGNORECASE,
)
_SUBSCRIPTION = re.compile(rb"subscribe to (?:continue|read)|subscribers only|subscription (?:is )?required", re.I)
_LOGIN_PATH = re.compile(
    r"/(?:log-?in|log_in|sign-?in|sign_in|authwall|servicelogin|oauth2?/authorize)(?:\.\w+)?/?$", re.I
)


def raise_for_status(response: Response) -> None:
    status, opening = response.status, response.body[:100_000]
    challenged = response.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in response.headers
    if challenged or (status in (401, 403, 405, 429, 503) and _CHALLENGE.search(opening)):
        raise ReadError("bot_check", translatable("the site asks visitors to prove that they are human"))
    if 200 <= status < 300:
        return
    if status == 402 or (status in (401, 403) and _SUBSCRIPTION.search(opening)):
        raise ReadError("paywall", translatable("the page is for subscribers"))
    if status == 401:
        raise ReadError("login_wall", translatable("the page needs a login"))
    if status in (404, 410):
        raise ReadError("not_found", translatable("the site answered {status}").format(status=status))
    if status in (408, 504):
        raise ReadError("timed_out", translatable("the site answered {status}").format(status=status))
    raise ReadError(
        "blocked" if 400 <= status < 500 or status == 999 else "unreachable",
        translatable("the site answered {status}").format(status=status),
    )


def raise_for_missing_contact(response: Response, options: ReadingOptions) -> None:
    """Some sites block tools whose user agent has no contact address. Only the operator can add one."""
    if response.status != 403:
        return
    opening = response.body[:100_000]
    if not _ASKS_FOR_AGENT.search(opening) and not any(on_site(response.url, site) for site in _NEED_A_CONTACT):
        return
    title = _TITLE.search(opening)
    detail = translatable("the site answered 403") + (
        f" (“{one_line(title[1].decode(errors='replace'))}”)" if title else ""
    )
    if not options.gives_email:
        remedy = 'set FOOTNOTE_USER_AGENT="Footnote you@example.com"'
        log.warning("site wants a contact address", host=host_of(response.url), remedy=remedy)
        detail += f"; it wants a contact address: {remedy}"
    raise ReadError("blocked", detail)


def raise_for_redirect(asked: str, reached: str) -> None:
    """A redirect to a login, or from a deep link to the front page, as many sites do when a page is gone."""
    before, after = urlsplit(asked), urlsplit(reached)
    if _LOGIN_PATH.search(after.path) and not _LOGIN_PATH.search(before.path):
        raise ReadError("login_wall", translatable("the site redirects to its login page"))
    same_host = before.netloc.removeprefix("www.") == after.netloc.removeprefix("www.")
    deep = len(before.path) > 20 and not re.search(r"/(?:index|home|default)\b[^/]*$", before.path)
    if same_host and deep and after.path in ("", "/") and not after.query and not after.fragment:
        raise ReadError("not_found", translatable("the site redirects this address to its front page"))
