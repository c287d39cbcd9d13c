"""Names what a response's status, or the place it led to, says about the page."""

import re
from urllib.parse import urlsplit

from agent.reading.refusal import Refusal
from agent.reading.response import Response

_CHALLENGE = re.compile(
    rb"captcha|just a moment|cf[-_]chl|challenge-platform/h/|datadome|_incapsula_|are (?:you )?(?:a )?(?:human|robot)"
    rb"|checking your browser|unusual traffic|ddos-guard",
    re.IGNORECASE,
)
_SUBSCRIPTION = re.compile(rb"subscribe to (?:continue|read)|subscribers only|subscription (?:is )?required", re.I)
_LOGIN_PATH = re.compile(
    r"/(?:log-?in|log_in|sign-?in|sign_in|authwall|servicelogin|oauth2?/authorize)(?:\.\w+)?/?$", re.I
)


def refuse_status(response: Response) -> None:
    status, opening = response.status, response.body[:100_000]
    challenged = response.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in response.headers
    if challenged or (status in (401, 403, 405, 429, 503) and _CHALLENGE.search(opening)):
        raise Refusal("bot_check", "the site asks visitors to prove that they are human")
    if 200 <= status < 300:
        return
    if status == 402 or (status in (401, 403) and _SUBSCRIPTION.search(opening)):
        raise Refusal("paywall", "the page is for subscribers")
    if status == 401:
        raise Refusal("login_wall", "the page needs a login")
    if status in (404, 410):
        raise Refusal("not_found", f"the site answered {status}")
    if status == 407:
        raise Refusal("unreachable", "the proxy wants a user name and password in FOOTNOTE_PROXY")
    if status in (408, 504):
        raise Refusal("timed_out", f"the site answered {status}")
    raise Refusal("blocked" if 400 <= status < 500 or status == 999 else "unreachable", f"the site answered {status}")


def refuse_detour(asked: str, reached: str) -> None:
    """A redirect to a login, or from a deep link to the front page, as many sites do when a page is gone."""
    before, after = urlsplit(asked), urlsplit(reached)
    if _LOGIN_PATH.search(after.path) and not _LOGIN_PATH.search(before.path):
        raise Refusal("login_wall", "the site redirects to its login page")
    same_host = before.netloc.removeprefix("www.") == after.netloc.removeprefix("www.")
    deep = len(before.path) > 20 and not re.search(r"/(?:index|home|default)\b[^/]*$", before.path)
    if same_host and deep and after.path in ("", "/") and not after.query and not after.fragment:
        raise Refusal("not_found", "the site redirects this address to its front page")
