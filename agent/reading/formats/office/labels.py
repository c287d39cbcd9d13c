"""Says what of a file was not read."""

from agent.text import shortened

MOST_NAMED = 8


def listed(what: str, names: list[str]) -> list[str]:
    """One label, or none if there is nothing to name."""
    more = f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
    return [f"{what}: {', '.join(shortened(name, 60) for name in names[:MOST_NAMED])}{more}"] if names else []
