"""Reads a message on this machine: by its likeness to the examples, and by what can be meant where it was written."""

import math
import re
from collections.abc import Collection
from functools import lru_cache
from typing import cast

from agent.intent.features import message_features, token_features, tokens_of
from agent.intent.situation import Situation, last_answer, last_with_matrix
from agent.intent.syntax import fact_check_material, split_depth
from agent.intent.weights import asking_words, models, shares
from agent.request import Intent, Kind
from agent.text import addresses_in, terms, without_addresses

SURE = 0.8
FEW_WORDS = 3
LEAST_CHANCE, LEAST_CHANCE_UNASKED = 0.45, 0.7
"""Below it a message is researched, which does least harm. The second is for a caller who can ask nobody."""
FOR_US, FOR_US_AMONG_OTHERS = 0.9, 0.95
"""How likely it must be that a message which mentions nobody is for Footnote: when alone with it, and when not."""
RESEARCHED: tuple[Kind, ...] = ("question", "follow_up", "direction")
UNANSWERED: tuple[Kind, ...] = ("chatter", "pleasantry")
"""Unless they are addressed to Footnote."""
_UNLIKELY = 0.05
_NAMING = ("topic", "figure", "focus", "add_row", "add_column", "remove")
"""Actions that are always about some of their words."""
_EDGES = ' \n,;:.!?"“”„«»「」，。！？：、'


def read_locally(text: str, situation: Situation, among: Collection[Kind] | None = None) -> Intent:
    """With `among`, a message of any other kind is taken as a question."""
    if marked := marked_intent(text):
        return marked if among is None or marked.kind in among else Intent(kind="question")
    chances = chances_of(text, situation)
    kind = cast(Kind, max(chances, key=chances.__getitem__))
    researched = max(RESEARCHED, key=chances.__getitem__)
    for_us = 1 - sum(chances[one] for one in UNANSWERED)
    if not situation.addressed:
        is_heard = for_us >= (FOR_US_AMONG_OTHERS if situation.in_discussion else FOR_US)
        kind = kind if is_heard else max(UNANSWERED, key=chances.__getitem__)
    may_fall_back = situation.addressed or kind not in UNANSWERED
    least = LEAST_CHANCE if among is None else LEAST_CHANCE_UNASKED if kind in among else math.inf
    if may_fall_back and chances[kind] < least:
        kind = researched
    chance = sum(chances[one] for one in RESEARCHED) if kind in RESEARCHED else chances[kind]
    actions = models()[kind].chances(message_features(text)) if kind in models() else {"": 1.0}
    action = max(actions, key=actions.__getitem__)
    action = "" if action == "summary" and actions[action] < SURE else action
    chance *= 1 if kind in RESEARCHED else actions[action]
    about = span_of(text, kind, action)
    has_other_material = situation.history or situation.in_discussion or situation.attachments or addresses_in(text)
    if kind == "fact_check" and not (about or has_other_material) and len(terms(text)) > FEW_WORDS:
        return Intent(kind="question", sure=False)  # The claim is somewhere in it.
    return Intent(kind=kind, action=action, about=about, sure=chance >= SURE)


def is_pleasantry(text: str) -> bool:
    return _by_wording(text)["pleasantry"] >= SURE


def marked_intent(text: str) -> Intent | None:
    """What needs no reading: a documented mark, or a message without words."""
    if (material := fact_check_material(text)) is not None:
        return Intent(kind="fact_check", about=material)
    if split_depth(text)[0]:
        return Intent(kind="question")
    if not text.strip() or (addresses_in(text) and not re.search(r"\w", without_addresses(text))):
        return Intent(kind="question", action="summary")
    return None


def chances_of(text: str, situation: Situation) -> dict[str, float]:
    chances = dict(_by_wording(text))
    answer = last_answer(situation.history)
    in_thread = bool(situation.history or situation.working_on or situation.in_discussion)
    has_watch = situation.under_digest or situation.thread_watch

    def means(kind: Kind, other: Kind, share: float = 1.0) -> None:
        chances[other] += chances[kind] * share
        chances[kind] *= 1 - share

    if not last_with_matrix(situation.history):
        means("table_change", "direction" if situation.working_on else "follow_up")
    if situation.working_on:
        means("follow_up", "direction", 0.2)
    if situation.under_digest and not situation.working_on:
        means("direction", "watch_change", 0.8)
    if not answer and (situation.in_discussion or situation.attachments):
        means("challenge", "fact_check")
    if situation.attachments:
        means("recap", "question")
        means("rewrite", "question", 0.5 if answer else 1)
    if not in_thread:
        means("follow_up", "question", 0.9)
        means("direction", "question", 0.9)
    odds: dict[Kind, float] = {
        "chatter": 0.02 if situation.addressed else 0.2 if situation.awaits_reply else 1,
        "question": 1 if in_thread else 3,
        "direction": 3 if situation.working_on else 1,
        "challenge": _UNLIKELY if not answer else 1 if situation.in_discussion else 2,
        "rewrite": 1 if answer or situation.working_on else _UNLIKELY,
        "export": 1 if in_thread else _UNLIKELY,
        "recap": 1 if in_thread else 0.3,
        "fact_check": 0.3 if answer and not situation.in_discussion else 1,
        "watch_change": 2 if has_watch else _UNLIKELY if in_thread else 1 if situation.watches else 0.3,
        "watch_question": 2 if has_watch else 0.3 if in_thread else 1,
        "setting": 1 if situation.addressed else 0.3,
    }
    return shares({kind: chance * odds.get(cast(Kind, kind), 1) for kind, chance in chances.items()})


@lru_cache(maxsize=64)
def _by_wording(text: str) -> dict[str, float]:
    return models()["kind"].chances(message_features(text))


def span_of(text: str, kind: Kind, action: str) -> str:
    """The stretch that is most like those which the examples put in brackets, if any is."""
    model = models()["span"]
    tokens = (
        tokens_of(text) if kind in ("challenge", "fact_check", "table_change", "setting") or "watch" in kind else []
    )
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
