"""Shows a finding in its page's own unit: the sentence, the cell, or the whole list that it belongs to."""

from agent.document import Page
from agent.evidence.cutting import passage_at
from agent.evidence.extractive.excerpts import excerpt_of, sentence_with
from agent.evidence.extractive.finding import Finding
from agent.evidence.finder import EvidenceFinder
from agent.evidence.lookups.lists import Item, PageList, lists_in, lists_within
from agent.evidence.questions import analyse
from agent.evidence.wording import current
from agent.passage import MAX_QUOTE, Passage
from agent.reasoners.local.quoting import Quoter
from agent.reasoners.local.searching import Part, passages_for
from agent.research.code_blocks import LONGEST_CODE
from agent.research.draft import Statement
from agent.research.state import State
from agent.text import one_line, split_sentences, term_overlap

ROOM = 1300
"""Characters of an answer to a plain question. A longer list is shown by the first sentence of each item."""
TURN_ROOM, EXPLAINED = 1000, 800
"""Characters in a thread: of passages that are the answer, and of a short answer with its explanation."""
FAIRLY_RELEVANT = 0.5


def statements_for(state: State, question: str, finding: Finding, quoter: Quoter, room: int = ROOM) -> list[Statement]:
    supporting = list(map(state.passage, finding.supporting))
    if finding.statement:
        return [Statement(text=finding.statement, passages=finding.supporting)]
    if not finding.short_answer:
        is_turn = "turn" in finding.signals
        return excerpts(
            state, question, supporting, quoter, min(room, TURN_ROOM) if is_turn else room, is_whole=is_turn
        )
    lead = stating(state, question, finding.short_answer, finding.supporting, deciding=finding.deciding)
    if finding.rival_answer and finding.contradicting:
        rival = stating(state, question, finding.rival_answer, finding.contradicting)
        return [lead, rival.model_copy(update={"rival": True})]
    source = state.passage(lead.passages[0])
    if finding.via:
        link = stating(state, question, source.title.partition(" (")[0], [finding.via], is_bare=True)
        return [lead, link] if term_overlap(source.title, link.text) > 0.5 and link.text.endswith(".") else [lead]
    is_listed = analyse(question).expects == "thing" and analyse(question).form != "yes_no"
    listed = _list_around(state, question, source, lead.text, quoter, room) if is_listed else []
    return listed or [lead, *_explanation(lead, list(map(state.passage, finding.explaining)), min(room, EXPLAINED))]


def _explanation(lead: Statement, passages: list[Passage], room: int) -> list[Statement]:
    """What these passages say beyond the lead."""
    said, shown = lead.text, []
    for passage in (passage for passage in passages if not passage.rows):
        text = excerpt_of("", passage, without=said)
        if text and len(said) + len(text) <= room and term_overlap(text, said) < 0.8:
            shown.append(Statement(text=text, passages=[passage.number], form="paragraph"))
            said += f" {text}"
    return shown


def stating(
    state: State, question: str, answer: str, numbers: list[int], is_bare: bool = False, deciding: str = ""
) -> Statement:
    """The sentence that gives the answer, cited first to its own passage."""
    sentence, source = sentence_with(question, answer, list(map(state.passage, numbers)), deciding)
    text = sentence.removeprefix(f"{answer}: ") if is_bare else sentence
    return Statement(text=text, passages=sorted(numbers, key=lambda number: number != source.number))


def excerpts(
    state: State,
    question: str,
    passages: list[Passage],
    quoter: Quoter,
    room: int = ROOM,
    most: int = 3,
    is_whole: bool = False,
) -> list[Statement]:
    """The best passages, or the list that the first belongs to, as far as there is room."""
    shown: list[Statement] = []
    for passage in passages[:most]:
        said = " ".join(statement.text for statement in shown)
        text = excerpt_of("", passage, without=said) if is_whole and not passage.rows else excerpt_of(question, passage)
        listed = [] if shown else _list_around(state, question, passage, text, quoter, room)
        more = listed or [Statement(text=text, passages=[passage.number], form="paragraph" if shown else "sentence")]
        if not shown or (text and len(said) + len(text) <= room and term_overlap(text, said) < 0.8):
            shown += more
    return shown


async def further_excerpts(
    state: State, part: Part, shown: list[Statement], finder: EvidenceFinder, quoter: Quoter, room: int
) -> list[Statement]:
    """A few words picked from a manual, and doubtful at that, may be the least of what was wanted."""
    if analyse(part.question).expects != "thing" or any(statement.rival for statement in shown):
        return []
    said = " ".join(statement.text for statement in shown)
    best = [p for p in (await passages_for(state, part.goal, finder, part.library))[:3] if p.score >= FAIRLY_RELEVANT]
    new = [passage for passage in best if term_overlap(excerpt_of(part.question, passage), said) < 0.8]
    more = excerpts(state, part.question, new, quoter, room - len(said), most=2) if len(said) < room - MAX_QUOTE else []
    return [one.model_copy(update={"form": "paragraph"}) if one.form == "sentence" else one for one in more]


def whole_list(found: PageList, quoter: Quoter, room: int | None = None) -> list[Statement]:
    """Its items in order, with their code. Nothing, if even their first sentences would not fit the room."""
    page, items = found.page, found.items
    if room and sum(len(item.text) for item in items) > room:
        items = [_first_sentence(item) for item in items if item.level == items[0].level]
        if sum(len(item.text) for item in items) > room:
            return []
    within = (found.lead.start if found.lead else items[0].start, items[-1].end)
    return [
        Statement(
            text=one_line(current(item.text)),
            passages=quoter.cite(page, item.start, item.end, within),
            form="step" if item.number else "bullet",
            step=item.number,
            code=_code_of(item, page, quoter),
        )
        for item in items
    ]


def announcing(found: PageList, quoter: Quoter) -> list[Statement]:
    """The sentence or heading before the list."""
    if not found.lead or found.lead.kind not in ("paragraph", "heading"):
        return []
    text, end = split_sentences(found.announcement)[-1], found.lead.end
    numbers = quoter.cite(found.page, end - len(text), end, (found.lead.start, found.items[-1].end))
    return [Statement(text=current(text) + ":" * (found.lead.kind == "heading"), passages=numbers, form="paragraph")]


def _list_around(
    state: State, question: str, passage: Passage, text: str, quoter: Quoter, room: int
) -> list[Statement]:
    """If these words announce a list, or are in one whose announcement is what was asked."""
    page = state.pages.get(passage.url)
    if not page or passage.rows:
        return []
    for found in (one for outer in lists_in(page) for one in [*lists_within(outer), outer]):
        if (
            not found.lead
            or found.lead.start >= passage.end
            or found.items[-1].end <= passage.start
            or len(found.items) < 2
        ):
            continue
        lead = split_sentences(found.announcement)[-1]
        own = max(term_overlap(question, item.text) for item in found.items)
        is_announced = lead.endswith((":", "：")) or found.lead.level > 1
        if is_announced and (one_line(lead) in text or term_overlap(question, lead) > max(own, 0.3)):
            items = whole_list(found, quoter, room - len(lead))
            return [*announcing(found, quoter), *items] if items else []
    return []


def _first_sentence(item: Item) -> Item:
    first, *rest = split_sentences(item.text) or [item.text]
    return item._replace(text=first + " …" * bool(rest), code=None)


def _code_of(item: Item, page: Page, quoter: Quoter) -> int:
    if not item.code or item.code.end - item.code.start > LONGEST_CODE:
        return 0
    return quoter.add(passage_at(page, item.code.start, min(item.code.end, item.code.start + MAX_QUOTE)), page)
