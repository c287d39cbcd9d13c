"""The checks on a claim that need no judge."""

import re
from dataclasses import replace

from agent.evidence.overrides import RETRACTED
from agent.evidence.wording import labelled
from agent.passage import Passage
from agent.research.checks.claims import WORDING, Claim
from agent.research.checks.cleaning import QUOTATION
from agent.research.checks.figures import evidence_text, figure_problem, worked
from agent.research.code_blocks import LONGEST_CODE, code_in
from agent.research.state import State
from agent.text import find_figures, find_values, letters_and_digits, normalized, unmatched_values

MAX_CITATIONS = 24
_LITERAL = re.compile(
    r"`[^`]{1,300}`|(?<![\w.+-])(?:www\.\S++|[\w.+-]++@[\w-]++\.\S++|[\w-]++(?:\.[\w-]++){0,4}\.(?-i:[a-z]{2,}+)/\S++)",
    re.I,
)
_COUNTS = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10"
"""As in "three risks stand out", which the judge can tell from a fact."""


def check_by_code(claims: list[Claim], state: State, most_cited: int | None = None) -> None:
    """Trims each claim's citations, and sets its `problem`."""
    cited_texts = []
    for claim in claims:
        cited = list(dict.fromkeys([*claim.passages, *filter(None, [claim.code])]))[:most_cited]
        # A picture cannot be checked, so it is not accepted beside text, nor for a verdict.
        quotes = [number for number in cited if not state.has_passage(number) or state.passage(number).kind != "seen"]
        claim.passages[:] = quotes if quotes or claim.role == "verdict" else cited
        if claim.role in ("finding", "verdict", "short_answer"):
            claim.problem = problem_with(claim, state)
            if not claim.problem:
                cited_texts += [claim.text, *(evidence_text(state.passage(number)) for number in claim.passages)]
    _build_on_results(claims, state)
    shown = _all_that_was_shown(state) if any(claim.role == "aside" for claim in claims) else []
    for claim in claims:
        if claim.role == "assessment":
            claim.problem = _assessment_problem(claim, state)
        elif claim.role in WORDING:
            claim.sums_up = [other for other in claim.sums_up if not other.problem]
            known = [*state.asked, _COUNTS, *(other.text for other in claim.sums_up)]
            # A title may name a year, a model or a rule that the findings are about.
            known += shown if claim.role == "aside" else cited_texts * (claim.role != "link")
            if missing := unmatched_values(claim.text, known) or _unsourced_literals(claim.text, known):
                claim.problem = f"it cites no passage, yet gives {', '.join(missing)}"


def _build_on_results(claims: list[Claim], state: State) -> None:
    """A calculation may take up what another finding has worked out."""
    sums = [claim for claim in claims if claim.role == "finding" and claim.calculations]
    for claim in (claim for claim in sums if claim.problem):
        inputs = [number.text.lstrip("-−") for number in find_values(" ; ".join(claim.calculations))[1]]
        grounds = [
            other
            for other in sums
            if not other.problem
            and unmatched_values(" ; ".join(inputs), worked(other.calculations)) != list(dict.fromkeys(inputs))
        ]
        if grounds and not problem_with(replace(claim, grounds=grounds), state):
            claim.grounds, claim.problem = grounds, ""


def _all_that_was_shown(state: State) -> list[str]:
    """A remark may name the pages and sections that were or were not read."""
    views = [f"{result.action} {result.view.rest}".replace("-", " to ") for result in state.results if result.view]
    return views + [f"{p.url} {_wording(p)} ; {p.published} ; {p.page_number}" for p in state.passages]


def _wording(passage: Passage) -> str:
    return f"{passage.title} {passage.text} {passage.heading} {labelled(passage)}"


def _unsourced_literals(text: str, sources: list[str]) -> list[str]:
    """Addresses without a scheme, and code in backticks, which a reader would type as they stand."""
    literals = [found[0].strip("`").rstrip(".,;:)") for found in _LITERAL.finditer(text)]
    known = " ".join(" ".join(sources).casefold().split()) if literals else ""
    return [literal for literal in literals if literal.casefold() not in known]


def _without_askers_figures(text: str, passages: list[Passage], state: State) -> str:
    """ "Your 3.9 meets the minimum of 3.8" sets the asker's figure against a source's. Alone it would be a finding."""
    evidence, (text, days, figures) = list(map(evidence_text, passages)), find_figures(text)
    values = [*(day.text for day in days), *(figure.text for figure in figures if not figure.number.incidental)]
    theirs = [one for one in values if unmatched_values(one, evidence) and not unmatched_values(one, state.asked)]
    for value in theirs if len(theirs) < len(values) else ():
        text = re.sub(rf"(?<![\d.,]){re.escape(value)}(?![.,]?\d)", "yours", text)
    return text


def problem_with(claim: Claim, state: State) -> str:
    """What code alone can tell is wrong with a claim that cites passages, or ""."""
    if not claim.passages:
        return "it cites no passage"
    if len(claim.passages) > MAX_CITATIONS and claim.role == "finding":
        return f"it cites more than {MAX_CITATIONS} passages; split it, or use `compute`"
    if unknown := [number for number in claim.passages if not state.has_passage(number)]:
        return f"there is no passage {unknown[0]}"
    if claim.expected == "refuted":
        return ""
    if claim.code and (problem := _code_problem(claim, state)):
        return problem
    passages = [state.passage(number) for number in claim.passages]
    if claim.role == "verdict" and all(RETRACTED in passage.rating.labels for passage in passages):
        return "its passages rest on a paper that was retracted"
    quotable = [_letters(_wording(passage)) for passage in passages]
    for found in QUOTATION.finditer(claim.text):
        words = found[1] or found[2]
        if not any(_letters(words) in text for text in quotable):
            return f"the quoted words “{words}” are not in the cited passages"
    if state.any_picture(claim.passages):
        return "a calculation needs figures from text, not from a picture" if claim.calculations else ""
    if literals := _unsourced_literals(claim.text, [*(f"{p.url} {_wording(p)}" for p in passages), *state.asked]):
        return f"{literals[0]} is not in the cited passages"
    results = [Passage(text=" ; ".join([one.text, *worked(one.calculations)]), url="") for one in claim.grounds]
    problem = figure_problem(claim.text, passages + results, claim.calculations, state.asked)
    if problem and claim.role == "finding" and not claim.calculations and not state.claims:
        return problem if figure_problem(_without_askers_figures(claim.text, passages, state), passages, [], []) else ""
    return problem


def _code_problem(claim: Claim, state: State) -> str:
    if claim.code not in claim.passages or not (blocks := code_in(state.passage(claim.code), state)):
        return f"passage {claim.code} holds no block of code; `read` its page to get one"
    if sum(map(len, blocks)) > LONGEST_CODE:
        return f"the code of passage {claim.code} is over {LONGEST_CODE:,} characters; cite it without `code`"
    return ""


def _assessment_problem(claim: Claim, state: State) -> str:
    if not claim.grounds:
        return "an assessment must be followed by the findings that it rests on, each in the form `ground`"
    if literals := _unsourced_literals(claim.text, [*state.asked, *(ground.text for ground in claim.grounds)]):
        return f"it gives {literals[0]}, which none of its grounds does"
    # Advice has figures of its own: "revisit in 12 months", "pilot with 20 users". The judge tells them from facts.
    counts = [figure.text for figure in find_figures(claim.text)[2] if figure.is_count and not figure.is_year]
    if claim.calculations:
        grounds = [Passage(text=ground.text, url="") for ground in claim.grounds]
        return figure_problem(claim.text, grounds, claim.calculations, [*state.asked, *counts])
    if figures := unmatched_values(claim.text, [*state.asked, *counts, *(ground.text for ground in claim.grounds)]):
        return f"it gives {', '.join(figures)}, which none of its grounds does; add a ground, or its calculation"
    return ""


def _letters(text: str) -> str:
    return letters_and_digits(normalized("NFKC", text).casefold())
