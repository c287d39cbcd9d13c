"""Field types shared by the groups of settings."""

import re
from typing import Annotated

from pydantic import BeforeValidator
from pydantic_settings import NoDecode


def _split(value: object) -> object:
    return [word for word in re.split(r"[\s,;\"'\[\]]+", value) if word] if isinstance(value, str) else value


WordList = Annotated[list[str], NoDecode, BeforeValidator(_split)]
"""A list as people type it in a setting: parted by commas or spaces."""
