"""The local files that the calling model may name: documents under a folder that the person opened to it."""

from collections.abc import Sequence
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError

from agent.sources.folder_listing import CONTENT_TYPES, READABLE


def allowed_file(name: str, folders: Sequence[Path]) -> Path:
    """No link leads out of a folder. A path outside gets the same answer whether it exists or not."""
    if not folders:
        raise ToolError(
            "This server reads no local files. Give the document as `text`, or ask the user to start it with "
            "`footnote mcp --audit-folder DIR`."
        )
    for folder in folders:
        try:
            path = (folder / Path(name).expanduser()).resolve()
            is_found = path.is_relative_to(folder) and path.is_file()
        except (OSError, RuntimeError, ValueError):  # a name that is too long, holds NUL, or loops
            continue
        if is_found and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            if path.suffix.lower() not in CONTENT_TYPES:
                raise ToolError(f"Only {READABLE} files can be audited.")
            return path
    raise ToolError(f"There is no such document in {' or '.join(map(str, folders))}. Nothing else can be read.")
