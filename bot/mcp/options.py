"""What the person who starts the server decides. No tool can change any of it."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue


@dataclass(frozen=True)
class ServerOptions:
    wait_seconds: float
    limits: dict[str, JsonValue] = field(default_factory=dict)
    """As a channel's changed settings."""
    docs: Path | None = None
    library: Path | None = None
    send_to_model: bool = False
    audit_folders: tuple[Path, ...] = ()
    allowed: tuple[str, ...] = ()
    """Words that may be searched for, though private text holds them."""
