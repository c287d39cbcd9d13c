"""Private text, and the queries that are compared with it."""

from agent.research.privacy.details import private_details
from agent.research.privacy.indexed_texts import IndexedTexts
from benchmarks.parser_cases import Case, repeated, runs

MEMO = "Ilse Brandt offered $4,{n} for Harlow Robotics on 3 March, see OPS-{n} or call +44 20 7946 {n}. "
SHAPES = {"ordinary": repeated(MEMO), **runs("1", "1 ", "1.", "Ab ", "a-", "a@", "(", "中", "\u0301\u0316", "x{n} ")}
NONE = IndexedTexts([])
QUERY = "Harlow Robotics 4.2 million OPS-4471 020 7946 0018 close the Leeds office"


def of_text(text: str) -> object:
    return private_details(QUERY, IndexedTexts([text]), IndexedTexts([text[::-1]]), IndexedTexts([text.lower()]))


def of_query(query: str) -> object:
    return private_details(query, IndexedTexts([MEMO.format(n=100_000)]), NONE, NONE)


def of_both(text: str) -> object:
    """As when a question is private, or a follow-up is compared with a deleted one."""
    return private_details(text, IndexedTexts([text]), NONE, NONE)


CASES = [
    Case("private text", of_text, 4000, SHAPES),
    Case("query", of_query, 400, SHAPES),
    Case(
        "other figures",
        lambda text: private_details(text, IndexedTexts([text.replace("1", "7")]), NONE, NONE),
        400,
        SHAPES,
    ),
    Case("private query", of_both, 400, SHAPES),
]
