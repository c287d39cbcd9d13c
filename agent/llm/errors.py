"""Names a model server's error: what it means, the remedy, and the server's own words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import httpx2

from agent.llm.chat import NO_CONNECTION, Feature, ModelError, Prompt, TooLong, TransientError, Unsupported
from agent.llm.prices import Tokens
from agent.text.messages import translatable

MAX_REASON_LENGTH = 300
MIN_ECHO_LENGTH = 20


class SettingNames(NamedTuple):
    key: str
    address: str
    model: str


ANTHROPIC = SettingNames("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "FOOTNOTE_MODEL")
OPENAI = SettingNames("OPENAI_API_KEY", "OPENAI_BASE_URL", "FOOTNOTE_OPENAI_MODEL")

# These causes share their status with others, and most have no code, so only the wording tells them apart.
_NO_MONEY = {
    "credit balance": "the account has no credit left; buy more in the provider's console",
    "insufficient_quota": "the account's quota is used up; check its plan and billing",
    "usage limit|spend[ _]limit": "the account's spend limit is reached; raise it in the provider's console",
}
_BAD_REQUESTS = {
    "anthropic-workspace-id|workspace.*not found": "set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the "
    "key may use (Console, Settings, Workspaces)",
    "web[ _]search.*(?:not enabled|disabled|not allowed|turned off)|disabled.*web[ _]search": "web search is turned "
    "off for this organisation; an administrator can turn it on in the Claude Console",
}
_TOO_LONG = re.compile("(?:prompt|input) is too long|context[ _](?:length|window|size|limit)", re.IGNORECASE)
_WINDOW = re.compile(r"context (?:size \(|length is (?:only )?)(\d{3,9}) tokens")
_FEATURES: dict[Feature, str] = {
    "tools": "does not support tools|--jinja|enable-auto-tool-choice",
    "tool_choice": "tool[ _]choice",
    "schema": "response_format|json_schema|grammar",
}


def status_error(
    names: SettingNames, response: httpx2.Response, message: str, prompt: Prompt, key: str
) -> ModelError | TransientError:
    """`message` is the server's own, with its error code."""
    status, message = response.status_code, " ".join(message.split())[:MAX_REASON_LENGTH]
    quoted = f". The server said: {_without_echoes(message, [*prompt.texts(), key]).rstrip('.')}" if message else ""
    if meaning := _matching(_NO_MONEY, message):
        return ModelError("budget_spent", meaning + quoted)
    # llama.cpp reports some of these as errors of its own, with a 500.
    if status != 429 and _TOO_LONG.search(message):
        remedy = (
            "the research outgrew the model's context window; give the server a larger one, or allow fewer searches"
        )
        window = _WINDOW.search(message)
        return TooLong(remedy + quoted, int(window[1]) if window else None)
    for feature in _features_of(prompt):
        if re.search(_FEATURES[feature], message, re.IGNORECASE):
            return Unsupported(feature, f"the request was rejected with {status}{quoted}")
    if status in (408, 409, 429) or status >= 500:
        meaning = {429: translatable("it is rate limited"), 529: translatable("it is overloaded")}.get(
            status, translatable("error {status}").format(status=status)
        )
        return TransientError(meaning + quoted, response.headers.get("retry-after"))
    by_status = {
        401: f"{names.key} was rejected; set a valid key",
        402: "the account needs payment; see its billing page",
        403: f"{names.key} may not use this model; check the key's permissions",
        404: f"the server does not know this model; check {names.model}, FOOTNOTE_JUDGE_MODEL and {names.address}",
        413: "the request was too large; allow fewer searches",
    }
    meaning = _matching(_BAD_REQUESTS, message) or by_status.get(status, f"the request was rejected with {status}")
    return ModelError("unavailable", meaning + quoted)


def connection_error(names: SettingNames, error: Exception, used: Tokens) -> TransientError:
    """For a connection that failed. Unless it was never made, the server may be at work, and will bill that."""
    cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        used.exact = True
        return TransientError(f"{NO_CONNECTION}; check the network and {names.address}")
    if isinstance(cause, httpx2.TimeoutException):
        return TransientError("it stalled; for a slow server, raise FOOTNOTE_MODEL_TIMEOUT")
    return TransientError("the connection broke")


def _features_of(prompt: Prompt) -> list[Feature]:
    if prompt.tools:
        return ["tools", "tool_choice"] if prompt.calls == "required" else ["tools"]
    return ["schema"] if prompt.output_schema else []


def _matching(meanings: dict[str, str], message: str) -> str | None:
    return next((meaning for words, meaning in meanings.items() if re.search(words, message, re.IGNORECASE)), None)


def _without_echoes(message: str, sent: Iterable[str]) -> str:
    """A server's words without what they repeat of our request, since they go to the log."""
    message = re.sub(r"\bsk-[\w*.-]+", "…", message)
    echoed: set[int] = set()
    for text in (" ".join(text.split()) for text in sent if len(text) > len("none")):
        size = min(MIN_ECHO_LENGTH, len(text))
        for start in range(len(message) - size + 1):
            if message[start : start + size] in text:
                echoed.update(range(start, start + size))
    return re.sub("…+", "…", "".join("…" if at in echoed else letter for at, letter in enumerate(message)))
