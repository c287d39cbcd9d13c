"""Names a model server's error: what it means, the remedy, and the server's own words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import httpx2

from agent.llm.chat import NO_CONNECTION, ModelError, Prompt, TransientError
from agent.llm.prices import Tokens

LONGEST_REASON = 300
SHORTEST_ECHO = 20
OUTGROWN = "the research outgrew the model's context window"


@dataclass(frozen=True)
class Service:
    """The settings that a remedy names."""

    key: str
    address: str
    model: str


ANTHROPIC = Service("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "FOOTNOTE_MODEL")
OPENAI = Service("OPENAI_API_KEY", "OPENAI_BASE_URL", "FOOTNOTE_OPENAI_MODEL")

# These causes share their status with others, and most have no code, so only the wording tells them apart.
_NO_MONEY = {
    "credit balance": "the account has no credit left; buy more in the provider's console",
    "insufficient_quota": "the account's quota is used up; check its plan and billing",
    "usage limit|spend[ _]limit": "the account's spend limit is reached; raise it in the provider's console",
}
_BAD_REQUESTS = {
    "anthropic-workspace-id|workspace.*not found": "set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the "
    "key may use (Console, Settings, Workspaces)",
    "(?:prompt|input) is too long|context[ _](?:length|window|size|limit)": f"{OUTGROWN}; give the server a larger "
    "one, or allow fewer searches",
    "web[ _]search.*(?:not enabled|disabled|not allowed|turned off)|disabled.*web[ _]search": "web search is turned "
    "off for this organisation; an administrator can turn it on in the Claude Console",
    "does not support tools|--jinja|enable-auto-tool-choice": "the server calls no tools with this model; choose one "
    "that can, and start llama.cpp with --jinja",
}


def refusal(
    service: Service, status: int, said: str, retry_after: str | None, prompt: Prompt, key: str
) -> ModelError | TransientError:
    """`said` is the server's message and error code."""
    said = " ".join(said.split())[:LONGEST_REASON]
    quoted = f". The server said: {_without_echoes(said, [*prompt.texts(), key]).rstrip('.')}" if said else ""
    if meaning := _matching(_NO_MONEY, said):
        return ModelError("budget_spent", meaning + quoted)
    if status in (408, 409, 429) or status >= 500:
        meaning = {429: "it is rate limited", 529: "it is overloaded"}.get(status, f"error {status}")
        return TransientError(meaning + quoted, retry_after)
    by_status = {
        401: f"{service.key} was rejected; set a valid key",
        402: "the account needs payment; see its billing page",
        403: f"{service.key} may not use this model; check the key's permissions",
        404: f"the server does not know this model; check {service.model}, FOOTNOTE_JUDGE_MODEL and {service.address}",
        413: "the request was too large; allow fewer searches",
    }
    meaning = _matching(_BAD_REQUESTS, said) or by_status.get(status, f"the request was rejected with {status}")
    return ModelError("unavailable", meaning + quoted)


def unreachable(service: Service, error: Exception, used: Tokens) -> TransientError:
    """For a connection that failed. Unless it was never made, the server may be at work, and will bill that."""
    cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        used.exact = True
        return TransientError(f"{NO_CONNECTION}; check the network and {service.address}")
    if isinstance(cause, httpx2.TimeoutException):
        return TransientError("it stalled; for a slow server, raise FOOTNOTE_MODEL_TIMEOUT")
    return TransientError("the connection broke")


def _matching(meanings: dict[str, str], said: str) -> str | None:
    return next((meaning for words, meaning in meanings.items() if re.search(words, said, re.IGNORECASE)), None)


def _without_echoes(said: str, sent: Iterable[str]) -> str:
    """A server's words without what they repeat of our request, since they go to the log."""
    said = re.sub(r"\bsk-[\w*.-]+", "…", " ".join(said.split())[:LONGEST_REASON])
    echoed: set[int] = set()
    for text in (" ".join(text.split()) for text in sent if len(text) > len("none")):
        size = min(SHORTEST_ECHO, len(text))
        for start in range(len(said) - size + 1):
            if said[start : start + size] in text:
                echoed.update(range(start, start + size))
    return re.sub("…+", "…", "".join("…" if at in echoed else letter for at, letter in enumerate(said)))
