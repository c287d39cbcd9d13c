"""Reads a message on this machine: by its likeness to the examples, and by what can be meant where it was written."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

from agent.intent.audit_questions import OF_FINDINGS, asked_of_audit, last_audit
from agent.intent.features import NAME, message_features, token_features, tokens_of
from agent.intent.situation import Situation, last_answer, last_with_matrix
from agent.intent.subjects import names_in, thread_text
from agent.intent.syntax import audit_material, fact_check_material, looks_like_question, split_depth
from agent.intent.weights import asking_words, models, shares
from agent.report import Report
from agent.request import Intent, Kind
from agent.text import addresses_in, language_of, stem, term_overlap, terms, usual_case, without_addresses, years_in

SURE = 0.8
FEW_WORDS = 3
LEAST_CHANCE, LEAST_CHANCE_UNASKED = 0.6, 0.8
"""Below it a message is researched, which does least harm. The second is for a caller who can ask nobody."""
FOR_US, FOR_US_AMONG_OTHERS, FOR_US_ON_THE_SUBJECT = 0.95, 0.98, 0.5
"""How likely it must be that a message which mentions nobody is for Footnote."""
LONGEST_READ = 2000
RESEARCHED: tuple[Kind, ...] = ("question", "follow_up", "direction")
UNANSWERED: tuple[Kind, ...] = ("chatter", "pleasantry")
"""Unless they are addressed to Footnote."""
_UNLIKELY = 0.05
_NAMING = ("topic", "figure", "focus", "add_row", "add_column", "remove")
"""Actions that are always about some of their words."""
_WITH_SPANS = (
    "challenge",
    "fact_check",
    "recall",
    "table_change",
    "setting",
    "watch",
    "watch_change",
    "watch_question",
)
_EDGES = ' \n,;:.!?"“”„«»「」，。！？：、'


def read_locally(text: str, situation: Situation, among: Collection[Kind] | None = None) -> Intent:
    """With `among`, a message of any other kind is researched."""
    depth, question = split_depth(text)
    if depth:
        # "Quick question, did Priya sign?" names a depth too, but only "quick:" is said to nobody else.
        addressed = situation.addressed or text.lower().startswith(f"{depth}:")
        intent = _read(question, replace(situation, addressed=addressed), RESEARCHED)
        return intent.model_copy(update={"sure": intent.sure or addressed})
    return _read(text, situation, among)


def _read(text: str, situation: Situation, among: Collection[Kind] | None) -> Intent:
    if marked := marked_intent(text):
        return marked if among is None or marked.kind in among else Intent(kind="question")
    chances = chances_of(text, situation)
    kind = _likeliest(text, chances, situation, among)
    actions = models()[kind].chances(message_features(text)) if kind in models() else {"": 1.0}
    action = max(actions, key=actions.__getitem__)
    if kind in RESEARCHED:
        action = action if actions[action] >= SURE else ""
        if action and last_answer(situation.history) and not (situation.attachments or addresses_in(text)):
            return Intent(kind="rewrite", action="shorter", sure=False)  # "tl;dr" of nothing else
        chance = chances[kind] if kind == "direction" and situation.addressed else sum(chances[k] for k in RESEARCHED)
        return Intent(kind=kind, action=action, sure=chance >= SURE)
    if kind in ("audit", "challenge", "fact_check") and _asks_about_findings(text, kind, situation):
        return Intent(kind="follow_up", sure=chances[kind] >= SURE)
    about = span_of(text, kind, action)
    has_other_material = situation.history or situation.in_discussion or situation.attachments or addresses_in(text)
    if not about and _is_about_something_else(text, kind, action, situation):
        return Intent(kind="follow_up" if situation.history else "question", sure=False)
    if kind in ("fact_check", "audit") and not (about or has_other_material) and len(terms(text)) > FEW_WORDS:
        return Intent(kind="question", sure=False)  # The claim is somewhere in it.
    return Intent(kind=kind, action=action, about=about, sure=min(chances[kind], actions[action]) >= SURE)


def _likeliest(text: str, chances: dict[str, float], situation: Situation, among: Collection[Kind] | None) -> Kind:
    kind = cast(Kind, max(chances, key=chances.__getitem__))
    if not situation.addressed:
        needed = FOR_US_AMONG_OTHERS if situation.in_discussion else FOR_US
        if kind in RESEARCHED and not situation.in_discussion and _asks_about_the_thread(text, situation):
            needed = FOR_US_ON_THE_SUBJECT
        elif kind == "table_change" and not situation.in_discussion:
            needed = SURE
        if 1 - sum(chances[one] for one in UNANSWERED) < needed:
            return max(UNANSWERED, key=chances.__getitem__)
    least = LEAST_CHANCE if among is None else LEAST_CHANCE_UNASKED if kind in among else math.inf
    return kind if chances[kind] >= least else max(RESEARCHED, key=chances.__getitem__)


def _asks_about_findings(text: str, kind: Kind, situation: Situation) -> bool:
    """ "Which claims check out?" asks for an audit, unless it stands under one."""
    audit = None if situation.attachments or addresses_in(text) else last_audit(situation.history)
    asked = asked_of_audit(text, audit) if audit and (kind == "audit" or not situation.in_discussion) else ""
    return asked in OF_FINDINGS and (kind, asked) != ("challenge", "claim")


def _is_about_something_else(text: str, kind: Kind, action: str, situation: Situation) -> bool:
    """ "Recap the 2024 election" and "are you sure Acme has SSO?" are worded like requests about the thread."""
    is_asking = kind == "recap" or action in ("usage", "help") or (kind == "challenge" and looks_like_question(text))
    return is_asking and names_something_new(text, [] if kind == "command" else situation.history)


def names_something_new(text: str, history: Sequence[Report]) -> bool:
    """A name or a year that the thread's reports lack. Only in English is a name told from other words."""
    capitals = (token.word for token in tokens_of(text) if usual_case(token.word) == "capital")
    named = [*names_in(text), *capitals, *map(str, years_in(text))] if language_of(text) == "en" else []
    return any(not term_overlap(name, f"Footnote Slack {thread_text(history)}") for name in named)


def _asks_about_the_thread(text: str, situation: Situation) -> bool:
    """A question that names what the thread's research was about. The examples cannot know those names."""
    said = [f"{report.question} {report.answer[:LONGEST_READ]}" for report in situation.history[-3:]]
    return looks_like_question(text) and _shares_a_name(text, " ".join([situation.working_on, *said]))


def _shares_a_name(text: str, other: str) -> bool:
    return not {stem(token.word) for token in tokens_of(text) if token.shape == NAME}.isdisjoint(terms(other))


def is_pleasantry(text: str) -> bool:
    return _by_wording(text)["pleasantry"] >= SURE


def marked_intent(text: str) -> Intent | None:
    """What needs no reading: a documented mark, or a message without words."""
    if (material := fact_check_material(text)) is not None:
        return Intent(kind="fact_check", about=material)
    if (material := audit_material(text)) is not None:
        return Intent(kind="audit", about=material)
    if not text.strip() or (addresses_in(text) and not re.search(r"\w", without_addresses(text))):
        return Intent(kind="question", action="summary")
    return None


def chances_of(text: str, situation: Situation) -> dict[str, float]:
    chances = dict(_by_wording(text))
    answer = last_answer(situation.history)
    in_thread = bool(situation.history or situation.working_on or situation.in_discussion)
    titles = [description.partition(",")[0] for _, description in situation.watches]
    names_a_watch = any(term_overlap(title, text) >= 0.5 or _shares_a_name(text, title) for title in titles)
    has_watch = situation.under_digest or situation.thread_watch or names_a_watch

    def means(kind: Kind, other: Kind, share: float = 1.0) -> None:
        chances[other] += chances[kind] * share
        chances[kind] *= 1 - share

    if not last_with_matrix(situation.history):
        means("table_change", "direction" if situation.working_on else "follow_up")
    if situation.working_on and not situation.addressed:
        means("follow_up", "direction", 0.2)
    if situation.under_digest and not situation.working_on:
        means("direction", "watch_change", 0.8)
        if models()["command"].chances(message_features(text))["stop"] > 0.5:
            means("command", "watch_change")
    if not answer and (situation.in_discussion or situation.attachments):
        means("challenge", "fact_check")
    if situation.attachments:
        means("recap", "question")
        means("rewrite", "question", 0.5 if answer else 1)
    if not in_thread:
        means("recap", "recall", 0.5)
        means("follow_up", "question", 0.9)
        means("direction", "question", 0.9)
    odds: dict[Kind, float] = {
        "chatter": 0.002 if situation.addressed else 0.2 if situation.awaits_reply else 1,
        "question": 1 if in_thread else 3,
        "direction": 3 if situation.working_on and not situation.addressed else 1,
        "challenge": _UNLIKELY if not answer else 1 if situation.in_discussion else 2,
        "rewrite": 1 if answer or situation.working_on else _UNLIKELY,
        "export": 1 if in_thread else _UNLIKELY,
        "recap": 1 if in_thread else _UNLIKELY,
        "fact_check": 0.3 if answer and not situation.in_discussion else 1,
        "watch_change": 2 if has_watch else _UNLIKELY if in_thread else 1 if situation.watches else 0.3,
        "watch_question": 2 if has_watch else 0.3 if in_thread else 1,
        "recall": 0.3 if not situation.addressed else 1 if in_thread else 6,
        "audit": 8 if situation.addressed and (situation.attachments or addresses_in(text)) else 1,
        "setting": 1 if situation.addressed else 0.3,
    }
    return shares({kind: chance * odds.get(cast(Kind, kind), 1) for kind, chance in chances.items()})


@lru_cache(maxsize=64)
def _by_wording(text: str) -> dict[str, float]:
    return models()["kind"].chances(message_features(text))


def span_of(text: str, kind: Kind, action: str) -> str:
    """The stretch that is most like those which the examples put in brackets, if any is."""
    model = models()["span"]
    tokens = tokens_of(text) if kind in _WITH_SPANS else []
    best, span = -math.inf if action in _NAMING else 0.0, ""
    opened, start = -math.inf, 0
    for token, features in zip(tokens, token_features(tokens, kind, action, asking_words()), strict=True):
        odds = model.scores([features])
        if odds["first"] > opened:
            opened, start = odds["first"], token.start
        opened += odds["inside"]
        if opened + odds["last"] > best:
            best, span = opened + odds["last"], text[start : token.end]
    return span.strip(_EDGES)
