"""Lets a retraction, correction or amendment take the place of what it overrides, and says so."""

import re
from collections.abc import Iterable

from agent.evidence import papers
from agent.evidence.confidence import assess
from agent.evidence.extractive.excerpts import excerpt_of
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.overrides import (
    RETRACTED,
    Override,
    instruments_on,
    notice_in,
    override_of,
    retraction_of,
    revision_to,
)
from agent.passage import Passage
from agent.reasoners.local.answered import Answered
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import Part, passages_for
from agent.reasoners.local.statements import statements_for
from agent.report import MAX_SHORT_ANSWER
from agent.research.actions import Action, Decision, Search
from agent.research.draft import Statement
from agent.research.limits import is_repeat
from agent.research.state import State
from agent.text import mentions, one_line, shortened
from agent.text.messages import translate

PAGES = 5
_ASKS_FOR_THE_OLD = re.compile(
    r"\b(?:original(?:ly)?|initial(?:ly)?|at first|first (?:reported|published|said))\b", re.I
)


def search_for_later_word(state: State, passages: list[Passage]) -> list[Action]:
    """Papers get retracted and rules amended on pages that share few words with a question about them."""
    for page in filter(None, (state.pages.get(passage.url) for passage in passages[:3] if passage.kind == "quote")):
        rules = instruments_on(page)
        named = f"{shortened(page.title, 200)} retraction correction" if papers.is_paper(page) else ""
        query = named or (f"{rules[0]} amendment" if rules else "")
        search = Search(query=query, pages=PAGES)
        if query and not page.private and state.searches_left and state.usage.searches:
            return [] if is_repeat(state, search) else [search]
    return []


def later_word_round(state: State, groups: Iterable[list[Passage]]) -> Decision | None:
    """A search for each group of passages that needs one, if the run may go on."""
    searches = {str(search): search for passages in groups for search in search_for_later_word(state, passages)}
    if not searches or state.ending:
        return None
    actions = list(searches.values())[: state.searches_left]
    return Decision(thought=translate("Look for retractions and amendments."), actions=actions)


async def with_later_word(state: State, part: Part, told: Answered, finder: EvidenceFinder, quoter: Quoter) -> Answered:
    finding, pages = told.finding, state.all_pages
    if not finding.short_answer:
        told.statements = up_to_date(state, told.statements, quoter)
        return told
    cited, is_about_notice = list(map(state.passage, finding.supporting)), "retract" in part.question.lower()
    source = cited[0]
    found = (notice_in(p, pages) or override_of(finding.short_answer, part.question, p, pages) for p in cited)
    override = next((one for n, one in enumerate(found) if one and (n == 0 or one.kind == "revision")), None)
    if not is_about_notice and (named := _retracted_work_named(state, part)):
        return _withdrawn(state, part, *named, quoter)
    if override and override.kind == "retraction" and not is_about_notice:
        return await _without_retracted(state, part, told, override, finder, quoter)
    old = [
        _displaced(translate("Before the change: {words}", words=one.text), one.passages) for one in told.statements[:1]
    ]
    if override and (is_about_notice or _ASKS_FOR_THE_OLD.search(part.question)):
        told.statements.append(saying(override, quoter))
    elif override:
        said = saying(override, quoter)
        is_same_page = override.page.url == source.url
        backed = _resting_on(state, part, override.new, said.passages)
        return Answered(backed, [said, *([] if is_same_page else old)], _changed(override))
    elif made := revision_to(finding.short_answer, part.question, pages) or _rival_overridden(state, part, finding):
        kept = [statement for statement in told.statements if not statement.rival]
        said = saying(made, quoter)
        if finding.status == "disputed":
            told.finding = _resting_on(state, part, finding.short_answer, kept[0].passages)
        told.statements = kept + [said] * all(said.text not in statement.text for statement in kept)
    return told


def up_to_date(state: State, statements: list[Statement], quoter: Quoter) -> list[Statement]:
    """What is retracted gives way to the notice. What is changed is marked so, and the change is shown."""
    kept: list[Statement] = []
    for statement in statements:
        source = state.passage(statement.passages[0]) if statement.passages else None
        override = override_of(statement.text, statement.text.lower(), source, state.all_pages) if source else None
        if not override:
            kept.append(statement)
            continue
        said = saying(override, quoter)
        if override.kind == "revision":
            kept.append(statement if said.text in statement.text else _marked(statement, override, said))
        if said.text not in " ".join(one.text for one in [*kept, *statements]):
            kept.append(said.model_copy(update={"form": "bullet" if statement.form == "bullet" else "paragraph"}))
    return kept


def _displaced(words: str, numbers: list[int]) -> Statement:
    """Left bare, it would read as the answer's own last word."""
    return Statement(text=words, passages=numbers, form="paragraph", rival=True)


def _marked(statement: Statement, override: Override, said: Statement) -> Statement:
    mark = translate("(Since changed from {old} to {new}.)", old=override.old, new=override.new)
    cited = list(dict.fromkeys([*statement.passages, *said.passages]))
    return statement.model_copy(update={"text": f"{statement.text} {mark}", "passages": cited})


def saying(override: Override, quoter: Quoter) -> Statement:
    page = override.page
    text = one_line(page.text[override.start : override.end])
    return Statement(text=text, passages=quoter.cite(page, override.start, override.end))


def _changed(override: Override) -> str:
    return translate("A later source changes this from {old} to {new}.", old=override.old, new=override.new)


def _rival_overridden(state: State, part: Part, finding: Finding) -> Override | None:
    if not (finding.rival_answer and finding.contradicting):
        return None
    return override_of(finding.rival_answer, part.question, state.passage(finding.contradicting[0]), state.all_pages)


def _retracted_work_named(state: State, part: Part) -> tuple[Override, list[Statement]] | None:
    """If the question names the author of a retracted paper: the notice, and what the paper had claimed."""
    for passage in sorted(state.passages_for(part.goal), key=lambda one: not one.text.endswith(".")):
        page = state.pages.get(passage.url)
        if page and RETRACTED in passage.rating.labels and papers.is_paper(page):
            is_named = any(mentions(part.question, papers.surname_of(author)) for author in page.authors)
            if is_named and (notice := retraction_of(page, state.all_pages)):
                return notice, [Statement(text=excerpt_of(part.question, passage), passages=[passage.number])]
    return None


async def _without_retracted(
    state: State, part: Part, told: Answered, notice: Override, finder: EvidenceFinder, quoter: Quoter
) -> Answered:
    """From the remaining sources, if they answer it."""
    urls = {passage.url for passage in state.passages if RETRACTED in passage.rating.labels} | {notice.page.url}
    if others := [passage for passage in await passages_for(state, part.goal, finder) if passage.url not in urls]:
        finding = await finder.find_answer(part.question, others, state.all_pages, state.today)
        if finding.short_answer and finding.confidence != "low" and finding.short_answer != told.finding.short_answer:
            statements = [*statements_for(state, part.question, finding, quoter), saying(notice, quoter)]
            return Answered(
                finding, statements, notes=[translate("I left out the result of a paper that was retracted.")]
            )
    return _withdrawn(state, part, notice, told.statements[:1], quoter)


def _withdrawn(state: State, part: Part, notice: Override, claimed: list[Statement], quoter: Quoter) -> Answered:
    said, shown = saying(notice, quoter), []
    for statement in (one for one in claimed if state.passage(one.passages[0]).url != notice.page.url):
        numbers = [number for number in statement.passages if RETRACTED in state.passage(number).rating.labels]
        shown.append(
            _displaced(
                translate("The retracted claim: {words}", words=statement.text), numbers or statement.passages[:1]
            )
        )
    finding = _resting_on(state, part, translate("Retracted"), said.passages)
    return Answered(
        finding, [said, *shown], translate("The paper that gave this was retracted, so its result does not stand.")
    )


def _resting_on(state: State, part: Part, answer: str, numbers: list[int]) -> Finding:
    """No data set has measured these, so they are never given as sure."""
    backing = assess(part.question, list(map(state.passage, numbers)), state.today)
    return Finding(
        status="answered",
        short_answer=shortened(answer, MAX_SHORT_ANSWER),
        supporting=numbers,
        confidence=backing.short_of_high,
        confidence_reason=backing.reason,
        origins=backing.origins,
    )
