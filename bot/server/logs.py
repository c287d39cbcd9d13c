"""Structured logs on standard error. No line holds a secret or people's text, whichever library wrote it."""

import logging
import re
import sys
import traceback

import structlog
from structlog.typing import ExcInfo

from bot.settings import Settings

SHORTEST_SECRET = 6
_TOKEN = r"xox[a-z]-[\w-]+|xapp-[\w-]+|\bsk-[\w-]{8,}|(?<=ticket=)[\w-]+|hooks\.slack\.com/[\w/-]+"
# At debug level these log whole requests, with people's messages in them.
_TALKATIVE = (
    "anthropic",
    "openai",
    "httpx2",
    "httpcore2",
    "slack_sdk",
    "slack_bolt",
    "aiosqlite",
    "alembic",
    "aiohttp.access",
)
_NOISY = ("trafilatura", "htmldate", "ddgs", "primp", "sentence_transformers", "transformers", "huggingface_hub")
_ADDRESS_TAIL = re.compile(r"(https?://[^\s?#\"\\]{1,300})[?#][^\s\"\\]*")


def _frames_only(exc_info: ExcInfo) -> str:
    """An exception's message often quotes its input, such as a question, and a log outlives `forget`."""
    error: BaseException | None = exc_info[1]
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    lines = []
    for error in reversed(chain):
        reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
        lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}{reason}\n"]
    return "".join(lines)


class _Redacting(structlog.stdlib.ProcessorFormatter):
    def __init__(self, secrets: list[str], debugging: bool) -> None:
        renderer = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
        super().__init__(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info
                if debugging
                else structlog.processors.ExceptionRenderer(_frames_only),
                self.remove_processors_meta,
                renderer,
            ]
        )
        known = [
            re.escape(secret) for secret in sorted(secrets, key=len, reverse=True) if len(secret) >= SHORTEST_SECRET
        ]
        self._secret = re.compile("|".join([*known, _TOKEN]))

    def format(self, record: logging.LogRecord) -> str:
        return _ADDRESS_TAIL.sub(r"\1", self._secret.sub("[secret]", super().format(record)))


def configure_logging(settings: Settings, quiet: bool = False) -> None:
    """`quiet` suits commands that show their own progress: only errors are logged, unless a level was set."""
    level = "error" if quiet and "log_level" not in settings.model_fields_set else settings.log_level
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Redacting(settings.secrets(), level.lower() == "debug"))
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))
    for name in _NOISY:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
