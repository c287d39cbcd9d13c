"""What a server answered."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    """Looked up without regard to case."""
    body: bytes
    url: str
    """Where redirects ended."""

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asked us to wait, whether it gave a number or a date."""
        value = self.headers.get("Retry-After", "").strip()
        if value.isascii() and value.replace(".", "", 1).isdigit():
            return float(value)
        try:
            moment = parsedate_to_datetime(value)
        except ValueError:
            return None
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
