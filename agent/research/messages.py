"""The sentences that code, not a model, puts into a report, in the asker's language where messages.toml has it."""

import tomllib
from functools import cache
from importlib.resources import files

from agent.text import language_of

_ONE_WORD_LANGUAGES = {
    "hallo": "de",
    "danke": "de",
    "bonjour": "fr",
    "salut": "fr",
    "merci": "fr",
    "hola": "es",
    "gracias": "es",
}


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("messages.toml").read_text(encoding="utf-8"))


def translate(name: str, asked: str, **values: object) -> str:
    versions = _phrases()[name]
    language = _ONE_WORD_LANGUAGES.get(asked.strip("!¡. ").casefold()) or language_of(asked)
    return versions.get(language, versions["en"]).format(**values)
