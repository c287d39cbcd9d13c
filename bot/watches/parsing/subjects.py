"""Reads what a request is about, and how it is narrowed: a focus, papers, a figure, or a deep report."""

import re

from agent.digests.figures.condition import Condition
from agent.digests.subject import Subject
from agent.text import terms
from agent.text.messages import translate
from bot.watches.amendment import EVERYTHING, Amendment, Part
from bot.watches.errors import WatchError
from bot.watches.parsing.conditions import is_about_a_figure, refuse_other_conditions, split_condition
from bot.watches.parsing.phrases import runs_in, with_names_hidden
from bot.watches.parsing.sources import split_left_out_words, split_sources

_SCHOLARLY = r"(?:arxiv|pubmed|academic|research|scientific|peer[- ]reviewed|journal)"
_NEW = r"(?:(?:the|any|only|new|latest|newest|recent) ){0,3}"
_PAPERS = rf"(?:(?:{_SCHOLARLY} ){{0,2}}(?:papers|preprints|studies|publications)|{_SCHOLARLY} articles|arxiv|pubmed)"
_PAPERS_ON = re.compile(rf"{_NEW}{_PAPERS} (?:on|about|regarding|for|in|of) (?P<topic>.+)", re.I)
_ON_PAPERS = re.compile(
    rf"{_NEW}(?P<topic>.+) (?:{_SCHOLARLY} papers|preprints|(?:papers )?on (?:arxiv|pubmed)|papers only)", re.I
)
_ONLY = re.compile(
    r"(?:^|[,;] ?| (?=but ))(?:but |and )?(?:(?:only|just|focus(?:ing)? on) (?!(?:from|on|in|at|during|if|when)\b)"
    r"(?P<words>[^,;]+)|(?P<before>[^,;]{1,80}) only(?=[,;]|$))",
    re.I,
)
_NEWS = r"(?:news|stories|articles|items|updates|ones)"
_AROUND_FOCUS = re.compile(rf"^(?:the )?(?:{_NEWS} )?(?:(?:about|on) )?| {_NEWS}$", re.I)
_UNDOING: list[tuple[str, frozenset[Part]]] = [
    (r"(?:back to |show )?(?:everything|all)|reset|no filters?", EVERYTHING),
    (rf"(?:all|any) (?:{_NEWS}|cells)|no focus", frozenset({"focus"})),
    (r"from (?:any|every)where|(?:from )?(?:all|any) (?:sources?|sites?)", frozenset({"sources"})),
    (r"(?:leave out|exclude) nothing|no exclusions", frozenset({"exclusions"})),
    (r"(?:no|without(?: a| the)?) (?:condition|alert|threshold)s?", frozenset({"condition"})),
]
_LET_IN = re.compile(r"(?:include|bring back|stop (?:leaving out|excluding)) (?P<names>.+?)(?: again)?", re.I)


def split_focus(text: str, opens: bool = False) -> tuple[str, str]:
    """The words of ", only funding news", and the rest. `opens`: no topic comes first, so no comma need."""
    for found in _ONLY.finditer(with_names_hidden(text)):
        start, end = found.span("words" if found["words"] else "before")
        runs = runs_in(with_names_hidden(text[start:end]))
        timing = next((run[0].match.start() for run in runs if run[0].repeats or run[0].is_adverb), end - start)
        is_timing = any(run[0].match.start() == 0 and not run[0].is_bare_number for run in runs)
        if (found.start() or opens) and not is_timing:
            rest = f"{text[: found.start()]} {text[start + timing : end]}{text[found.end() :]}"
            return text[start : start + timing].strip(' "“”'), rest.strip(" ,;")
    return "", text


def with_focus(subject: Subject, words: str) -> Subject:
    """And with "papers on" taken from its topic."""
    named = _PAPERS_ON.fullmatch(subject.topic) or _ON_PAPERS.fullmatch(subject.topic)
    focus, papers_only = _focus(words)
    topic = named["topic"] if named and not (subject.deep or subject.condition) else subject.topic
    return subject.model_copy(
        update={"topic": topic, "focus": focus, "papers_only": papers_only or topic != subject.topic}
    )


def with_condition(subject: Subject, condition: Condition) -> Subject:
    """On a page, the topic's words name the figure. A change to what is no figure is what any watch tells."""
    named = " ".join([subject.topic, condition.figure]).strip()
    if not is_about_a_figure(condition, subject.topic):
        if condition.figure and not subject.followed:
            raise no_figure(condition.figure)
        return subject
    if set(terms(condition.figure)) <= set(terms(subject.topic)):
        named, condition = subject.topic, condition.model_copy(update={"figure": ""})
    if subject.addresses:
        return subject.model_copy(update={"topic": "", "condition": condition.model_copy(update={"figure": named})})
    return subject.model_copy(update={"condition": condition})


def split_amendment(words: str) -> tuple[Amendment, str]:
    """What the words after "watch change 1" change in its subject, and the rest, which may be a schedule."""
    words = re.sub(r",? ?\b(?:from now on|going forward|in future|instead)\b", "", words, flags=re.I).strip(" ,")
    for pattern, parts in _UNDOING:
        if re.fullmatch(pattern, words, re.I):
            return Amendment(undone=parts), ""
    if let_in := _LET_IN.fullmatch(words):
        sites, rest = split_sources(f"leave out {let_in['names']}")
        names = split_left_out_words(f" {rest}" if not sites.left_out else f" leave out {rest}")[0]
        return Amendment(let_in=[*(source.name for source in sites.left_out), *names]), ""
    condition, rest = split_condition(words)
    refuse_other_conditions(rest)
    sources, rest = split_sources(rest)
    only, rest = split_focus(rest.strip(" ,"), opens=True)
    if sources.left_out and rest and not (runs_in(rest) or split_left_out_words(f" {rest}")[0]):
        rest = f"leave out {rest.removeprefix('and ').removeprefix('or ')}"  # words after the sites
    left_out_words, rest = split_left_out_words(f" {rest}")
    for name in list(left_out_words):  # sites after the words
        site, other = split_sources(f"leave out {name}")
        if site.left_out and not other:
            sources.left_out += site.left_out
            left_out_words.remove(name)
    focus, papers_only = _focus(only)
    changes = {"focus": focus, "papers_only": papers_only, "left_out_words": left_out_words, "condition": condition}
    return Amendment.to(sources).model_copy(update=changes), re.sub(r"^and\b|\band$", "", rest.strip(" ,;")).strip()


def _focus(words: str) -> tuple[str, bool]:
    if re.fullmatch(_NEW + _PAPERS, words, re.I):
        return "", True
    if papers := _PAPERS_ON.fullmatch(words):
        return papers["topic"], True
    return _AROUND_FOCUS.sub("", words), False


def no_figure(words: str) -> WatchError:
    return WatchError(
        translate(
            "I can't tell which figure “{words}” is. Name a price, a rate or a number, or give a value, as in "
            "“tell me if it falls below 60”. With no condition, I report all that is new.",
            words=words,
        )
    )
