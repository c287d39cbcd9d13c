"""What people type to Footnote, and what models write back."""

from datetime import date
from functools import partial

from agent.evidence import timing
from agent.evidence.questions import analyse
from agent.intent.claims import split_claims
from agent.intent.comparisons import requested_comparison
from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.report import Matrix, Report
from agent.request import Request
from agent.research.checks.cleaning import unquoted
from agent.text.addresses import addresses_in
from agent.text.arithmetic import arithmetic_in
from agent.text.words import mentions
from benchmarks.parser_cases import Case, repeated, runs

USUAL = 400
QUESTION = "How much did the Lumo X{n} cost in Leeds in March 2024, and who makes it? "
ANY = {"ordinary": repeated(QUESTION), **runs(".", "1", " ", "\n", "vs ", "A", "a-", "(", "中", before="a", after="x")}
TABLE = Report(
    id="1",
    question="",
    status="answered",
    answer="",
    stop_reason="reasoner_finished",
    matrix=Matrix(subjects=["A", "B"], aspects=["price"], cells=[]),
)


def comparison(question: str) -> object:
    return requested_comparison(Request(question=question, history=[TABLE]))


CASES = [
    Case("sum", arithmetic_in, USUAL, ANY | runs("12 plus ", "1%", "= ", before="what is ", after="1x")),
    Case(
        "intent",
        partial(read_locally, situation=Situation()),
        USUAL,
        ANY | runs("thanks ", "and ", "the ", ":a", "deep ", after="x"),
    ),
    Case(
        "comparison",
        comparison,
        USUAL,
        ANY
        | runs("A{n}, ", "A and ", " for a", " too", "the of ", ": ", before="Compare ", after="B on price")
        | runs("price{n}, ", before="add ")
        | runs("的", "和", before="对比"),
    ),
    Case(
        "claims",
        partial(split_claims, most=None),
        USUAL,
        ANY | runs("Acme sold {n} lamps, and it has 9 shops. ", "also ") | runs("?", before="did you know ", after="x"),
    ),
    Case("question", analyse.__wrapped__, USUAL, ANY | runs("how much ", "Which A. ", "what does ", "Ab ")),
    Case("time", partial(timing.can_change, today=date(2026, 3, 1)), 4000, ANY | runs("how many ", "last 1")),
    Case("addresses", addresses_in, USUAL, runs(")", ".", "(", " see https://a.example/{n}.", before="http://a")),
    Case("mentions", partial(mentions, name="a - - - b"), USUAL, runs("-", "a ", "a - ", before="a")),
    Case(
        "model's words",
        unquoted,
        USUAL,
        {"nested": lambda size: "[" * (size // 3) + "1]" * (size // 3)}
        | runs("It is “{n} lamps” [1]. ", "[", "[1,", " '", "'a", "“", "http://a.example "),
    ),
]
