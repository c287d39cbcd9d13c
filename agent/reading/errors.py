"""The exception for a failure inside this package. Public methods catch it and return the `Failure`."""

from agent.failure import Failure, FailureKind
from agent.text.messages import translatable


class ReadError(Exception):
    def __init__(self, kind: FailureKind, detail: str, transient: bool = False) -> None:
        super().__init__(detail)
        self.failure = Failure(kind=kind, detail=detail)
        self.transient = transient
        """Whether trying again may help."""


def too_large(limit_mb: float, setting: str) -> ReadError:
    return ReadError(
        "too_large",
        translatable("larger than the limit of {limit_mb:g} MB ({setting})").format(limit_mb=limit_mb, setting=setting),
    )


def is_transient(error: BaseException) -> bool:
    return isinstance(error, ReadError) and error.transient
