"""How likely a passage is to answer a message in a thread.

Such a message is terse and chatty, so its words alone are a poor guide. The thread is a second one: a passage that is
like nothing that was said is seldom what was meant.
"""

from dataclasses import dataclass

from agent.document import Page
from agent.evidence.extractive.calibration import Signals, weighed
from agent.evidence.look_alikes import text_around
from agent.evidence.questions import QuestionShape
from agent.evidence.ranking import in_context
from agent.evidence.wording import says_something
from agent.inference.calls import Inference
from agent.inference.predictions import sigmoid
from agent.passage import Passage
from agent.text import RARE, keywords, language_of, overlap, terms, zipf_frequency

PASSAGES_JUDGED = 6
FITS, FITS_WELL = 0.5, 0.7
LEAST_NEW, SAID_OTHERWISE = 0.3, 0.35
"""The share of the new words that a page must have, unless its passage is this like them."""
SURE_RELEVANCE = 3.5
"""A passage that ranks so high for the message's own words needs none of the new ones."""
NEUTRAL = 0.35
"""The likeness to the thread below which a message that names a subject of its own is not marked down."""


@dataclass(frozen=True)
class Thread:
    said: str
    """The last turns, newest first."""
    asked: str
    """The earlier questions."""
    turn: str
    """The message's own words."""
    subject: str = ""
    may_change_subject: bool = False
    already_shown: str = ""
    """If the message asks for more."""


@dataclass(frozen=True)
class Fit:
    passage: Passage
    signals: Signals
    share: float
    """Of the words that the message adds to the thread, how many its page has."""
    is_beside_the_point: bool
    """Its page has next to nothing of what the message adds, so it is merely on the thread's subject."""

    @property
    def likelihood(self) -> float:
        return sigmoid(weighed(self.signals, "fit"))


async def fits_of(
    inference: Inference, question: QuestionShape, thread: Thread, passages: list[Passage], pages: list[Page]
) -> list[Fit]:
    """Of the best few, best first."""
    by_url, subject = {page.url: page for page in pages}, set(terms(thread.subject))

    def words_around(passage: Passage) -> set[str]:
        page = by_url.get(passage.url)
        return set(terms(text_around(passage, page) if page else in_context(passage)))

    best: list[tuple[Passage, set[str]]] = []
    for passage in sorted(list(filter(says_something, passages)) or passages, key=lambda passage: -passage.score):
        if len(best) == PASSAGES_JUDGED:
            break
        held = words_around(passage)
        if not subject or overlap(subject, held) >= 0.5 or language_of(passage.text) != language_of(question.text):
            best.append((passage, held))
    if not best:
        return []
    texts, added = [in_context(passage) for passage, _ in best], _new_words(thread)
    relevance = await inference.rank(question.text, texts)
    vectors = await inference.embed(
        [question.text, " ".join(added) or thread.turn, thread.said, *texts], question.english
    )
    fits, names_its_own = [], thread.may_change_subject and bool(question.names)
    for (passage, held), rank, likeness in zip(best, relevance, (vectors[3:] @ vectors[:3].T).tolist(), strict=True):
        to_question, to_new, to_thread = likeness
        # Across languages words cannot be compared, so the models decide alone.
        share = share_of_new(thread, held) if language_of(passage.text) == language_of(question.text) else 0.5
        signals = {
            "bias": 1.0,
            "relevance": rank / 5,
            "like_question": 5 * to_question,
            "like_new": 5 * to_new,
            "like_thread": 5 * (max(to_thread, NEUTRAL) if names_its_own else to_thread),
            "new_words": 3 * share,
        }
        is_sure = rank >= SURE_RELEVANCE and not thread.subject
        fits.append(Fit(passage, signals, share, share < LEAST_NEW and to_new < SAID_OTHERWISE and not is_sure))
    return sorted(fits, key=lambda fit: (fit.is_beside_the_point, -fit.likelihood))


def share_of_new(thread: Thread, held: set[str]) -> float:
    """How much of what the message adds to the thread is among these terms. Rare words count most."""
    new = {term: _rarity(word) for word in _new_words(thread) for term in terms(word)}
    return sum(weight for term, weight in new.items() if term in held) / sum(new.values()) if new else 1.0


def _new_words(thread: Thread) -> list[str]:
    """Any page on the subject has the others."""
    old, subject = set(terms(thread.asked)), set(terms(thread.subject))
    words = [word for word in keywords(thread.turn) if set(terms(word)) - subject]
    return [word for word in words if set(terms(word)) - old] or words


def _rarity(word: str) -> float:
    """A word that no dictionary has may be a slip of the fingers, so it is not the rarest."""
    return max(0.2, 6.3 - (zipf_frequency(word, {"en"}) or RARE))
