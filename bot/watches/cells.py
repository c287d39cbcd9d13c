"""Which rows and columns of a comparison somebody's words mean."""

from agent.evidence.lookups.aspects import is_about_price
from agent.evidence.lookups.lookup import ASKS_PRICE
from agent.report import Matrix
from agent.text import letters_and_digits, mentions, spells, terms
from agent.text.messages import translate
from bot.watches.errors import WatchError

_NO_NAMES = frozenset(
    terms(
        """any anything something everything all each every either them these those one table comparison cell row column
        vendor product change update new watch track monitor keep eye tell let know alert notify ping please pls"""
    )
)


def cells_named(matrix: Matrix, words: str) -> tuple[list[str], list[str]]:
    """The rows and the columns. Either is empty for all of them."""
    asked = set(terms(words)) - _NO_NAMES
    rows = _named(matrix.subjects, words, asked)
    columns = _named(matrix.aspects, words, asked - set(terms(" ".join(rows))))
    if not columns and ASKS_PRICE.search(words):
        columns = [name for name in matrix.aspects if is_about_price(name) or ASKS_PRICE.search(name)]
    if (asked and not (rows or columns)) or (ASKS_PRICE.search(words) and not columns):
        raise WatchError(
            translate(
                "I find no row or column for “{words}” in that table. It compares {rows} on {columns}.",
                words=words,
                rows=", ".join(matrix.subjects),
                columns=", ".join(matrix.aspects),
            )
        )
    return rows, columns


def _named(names: list[str], words: str, asked: set[str]) -> list[str]:
    """By the whole name or its initials, or by a word that no name so found has."""
    whole = [
        name
        for name in names
        if mentions(words, name)
        or any(spells(name, word) for word in words.split())
        or (name.isupper() and any(spells(words[at:], letters_and_digits(name)) for at in _word_starts(words)))
    ]
    left = asked - set(terms(" ".join(whole)))
    return [name for name in names if name in whole or left & set(terms(name))]


def _word_starts(words: str) -> list[int]:
    return [0, *(at + 1 for at, character in enumerate(words) if character == " ")]
