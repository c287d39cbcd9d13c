"""Research with checked evidence: `await Researcher(options).research(Request(question=...))` gives a `Report`."""

import lazy_loader

# The names are in __init__.pyi. They load on first use, so that importing one small module does not load them all.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
