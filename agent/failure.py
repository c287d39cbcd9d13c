"""What a tool returns instead of a result, named so that a reasoner can act on it."""

from typing import Literal

from pydantic import BaseModel

FailureKind = Literal[
    "blocked",  # the other side refused us: 403, 429, a captcha on a search engine
    "empty",
    "timed_out",
    "not_found",
    "unreachable",
    "not_allowed",  # we refused: a private address, robots.txt, a blocked domain, an address nobody gave
    "too_large",
    "unsupported",
    "login_wall",
    "paywall",
    "bot_check",
    "scanned_pdf",
    "bad_certificate",
    "limit_reached",
    "repeated",
    "private",  # the query holds private text, and waits for the asker
]
GaveUpCause = Literal["unavailable", "refused", "malformed", "cost_limit", "budget_spent"]


class Failure(BaseModel):
    kind: FailureKind
    detail: str
    """A short phrase for people, without secrets: "the site answered 403"."""

    def __str__(self) -> str:
        return f"{self.kind.replace('_', ' ')}: {self.detail}"


class GaveUp(BaseModel):
    """Why a language model gave no usable reply."""

    cause: GaveUpCause
    detail: str
