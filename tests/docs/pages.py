"""The project's Markdown pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for pattern in ("*.md", "docs/**/*.md") for path in ROOT.glob(pattern))
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def section(page, heading):
    """The text under a heading, as far as the next one."""
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", read(page), re.MULTILINE | re.DOTALL)[1]
