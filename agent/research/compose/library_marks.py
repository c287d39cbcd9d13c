"""Says in an answer what is from the team's library, and gives both dates where it and the web disagree."""

from agent.evidence.reliability import in_library
from agent.passage import Passage
from agent.report import Report
from agent.research.actions import LIBRARY_SOURCE
from agent.research.draft import Cited, Draft, DraftCell, Statement
from agent.research.state import State
from agent.text import domain_of, shortened, without_markers
from agent.text.library_files import library_file_name
from agent.text.messages import translate, translate_stored

LONGEST_NAME = 80


def source_marks(draft: Draft, state: State) -> list[tuple[Cited, str]]:
    """The findings after whose words a source is to be named, each with that mark."""
    against = {id(one): other for pair in _opposed(draft, state) for one, other in (pair, pair[::-1])}
    beside = _beside_the_library(draft, state) if draft.short_answer and not against else None
    marks, last = [], ""
    for finding in draft.findings:
        own, web = _sides(finding.passages, state)
        if other := against.get(id(finding)):
            # Both sides may bear out the rest of a sentence, so only the one that is opposed is named.
            others_own, others_web = _sides(other.passages, state)
            named = web[: bool(others_own)] + own[: bool(others_web)]
        elif finding is beside:
            named = web[:1]
        elif own and web and isinstance(finding, DraftCell):
            named = [*web[:1], *own[:1]]
        else:
            # A list from one file names it once.
            is_new = bool(own and not web) and (own[0].url != last or isinstance(finding, DraftCell))
            named = own[:1] if is_new and isinstance(finding, Statement | DraftCell) else []
        last = own[0].url if own and not web else ""
        if named:
            marks.append((finding, f"({'; '.join(_dated(passage, state) for passage in named)})"))
    return marks


def library_notes(report: Report, draft: Draft | None, state: State) -> list[str]:
    notes = [result.note for _, result in state.searches(LIBRARY_SOURCE) if result.note][-1:]
    web = [result.failure for _, result in state.searches("web") if result.was_run]
    if state.has_library and web and all(failure and failure.kind != "empty" for failure in web):
        pages = state.pages.values()
        if web[-1] and pages and all(in_library(page) for page in pages):
            notes.append(
                translate(
                    "The web could not be searched ({detail}), so I used only the team's library.",
                    detail=translate_stored(web[-1].detail.rstrip(".")),
                )
            )
    if draft is None:
        return notes
    # A disputed answer has just said so itself.
    pairs = [] if report.status == "disputed" else [(a.passages, b.passages) for a, b in _opposed(draft, state)]
    for one, other in [*pairs, *((verdict.supporting, verdict.contradicting) for verdict in draft.verdicts)]:
        (own, theirs), (own_against, theirs_against) = _sides(one, state), _sides(other, state)
        for ours, public in ((own, theirs_against), (own_against, theirs)):
            if ours and public:
                notes.append(
                    translate(
                        "The web ({web}) disagrees with the team's own file ({file}).",
                        web=_dated(public[0], state),
                        file=_dated(ours[0], state),
                    )
                )
    return list(dict.fromkeys(notes))


def _beside_the_library(draft: Draft, state: State) -> Statement | None:
    """The web's first statement in an answer that also has one from the library alone: either may be stale."""
    sides = [(one, *_sides(one.passages, state)) for one in draft.cited_statements]
    if not any(own and not web for _, own, web in sides):
        return None
    return next((one for one, own, web in sides if web and not own), None)


def _opposed(draft: Draft, state: State) -> list[tuple[Statement, Statement]]:
    """Each rival with the statement that it follows, where one has the library behind it and the other the web."""
    statements = draft.cited_statements
    lead, pairs = next((one for one in statements if not one.rival), None), []
    is_unmarked = draft.status == "disputed" and not any(one.rival for one in statements)  # A model may forget to.
    for statement in statements:
        if not statement.rival and (statement is lead or not is_unmarked):
            lead = statement
        elif lead:
            (own, web), (rivals_own, rivals_web) = _sides(lead.passages, state), _sides(statement.passages, state)
            pairs += [(lead, statement)] * bool((own and rivals_web) or (web and rivals_own))
    return pairs


def _sides(numbers: list[int], state: State) -> tuple[list[Passage], list[Passage]]:
    passages = list(map(state.passage, numbers))
    return [p for p in passages if in_library(p)], [p for p in passages if not in_library(p)]


def _dated(passage: Passage, state: State) -> str:
    """The day on which a file changed says less than a date in it does, so it never passes for one."""
    page = state.page(passage.url)
    if in_library(passage):
        name = without_markers(shortened(library_file_name(passage.url), LONGEST_NAME))
        source = translate("team library: {name}", name=name)
    else:
        source = domain_of(passage.url) or without_markers(shortened(passage.title, LONGEST_NAME))
    if passage.published:
        return translate("{source}, dated {day}", source=source, day=passage.published)
    if in_library(passage) and page and page.declared.modified:
        return translate("{source}, file last changed {day}", source=source, day=page.declared.modified)
    read = passage.retrieved_at.date() if passage.retrieved_at else state.today
    return translate("{source}, undated, read {day}", source=source, day=read)
