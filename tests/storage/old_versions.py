"""Databases that released versions wrote, by schema revision. tests/bot/engine/write_fixture.py makes them."""

import gzip
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
REVISIONS = sorted(folder.name for folder in FIXTURES.glob("0*"))


def unpack(revision, data_dir):
    """Returns the main database's file."""
    data_dir.mkdir(parents=True, exist_ok=True)
    for packed in (FIXTURES / revision).glob("*.gz"):
        (data_dir / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return data_dir / "footnote.db"
