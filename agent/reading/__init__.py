"""From an address to a page: guarded fetching, the browser, and extraction."""

import lazy_loader

# The names are in __init__.pyi. They load on first use, since every command imports this package for its settings.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
