class CannotServe(Exception):
    """The service cannot start. The message names the cause and its remedy."""

    def __init__(self, message: str, *, transient: bool = False) -> None:
        super().__init__(message)
        self.transient = transient
        """Trying again later, with the same settings, may work."""
