"""How the team's library describes itself."""

from agent.sources.library import LibraryStatus
from agent.text.messages import translate, translate_count, translate_stored


def library_summary(status: LibraryStatus) -> str:
    """It names no file and no path."""
    if status.problem:
        detail = translate_stored(status.problem.detail)
        return translate("The team's library could not be searched: {detail}.", detail=detail)
    parts = [translate_count(status.files, "Team library: {count:,} file", "Team library: {count:,} files")]
    if status.waiting:
        parts.append(translate("{count:,} still to be indexed", count=status.waiting))
    if status.unread:
        parts.append(translate("{count:,} not read", count=len(status.unread)))
    return " · ".join(parts)
