class WatchError(Exception):
    """A request that cannot be carried out. The message is plain text for the person who made it."""
