"""What people asked a watch to keep to or leave out, judged by the local models."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent.digests.article import Article
from agent.digests.genres import genre_named, is_filed_under
from agent.digests.relevance import bare_topic
from agent.digests.subject import Subject
from agent.document import Page
from agent.evidence.finder import EvidenceFinder
from agent.text import all_english, term_overlap, terms

if TYPE_CHECKING:
    import numpy as np

POSSIBLE, IN_FOCUS, EXCLUDED = 0.05, 0.5, 0.9
"""How sure the entailment model must be. A story that is lost is worse than one too many."""
NEAR, VERY_NEAR, ALIKE, ABOVE_USUAL = 0.15, 0.25, 0.3, 0.15
"""Cosines, without the part that the topic accounts for."""
FEW_STORIES = 4

_PLURAL = re.compile(r"(?:(?<=ch|sh|ss)es|(?<![siu])s)$")
_LIST = re.compile(r"[,，、/&]| (?:and|or) ")


def is_plainly_left_out(subject: Subject, article: Article, page: Page) -> bool:
    """By its words or its section, which needs no model. "Opinion" is a section, so a court's opinion stays."""
    return any(
        is_filed_under(genre, page) if (genre := genre_named(words)) else term_overlap(words, article.gist) == 1
        for words in subject.left_out_words
    )


@dataclass(frozen=True)
class Wishes:
    finder: EvidenceFinder
    subject: Subject
    earlier: Sequence[str] = ()
    """Stories that the watch has sent, which show how alike any two on its topic are."""

    async def allow(self, texts: list[str]) -> list[bool]:
        """Each text is a headline with its news, or what people said."""
        resembles = await self._resemble_unwanted(texts)
        return [not alike and await self._fits(text) for text, alike in zip(texts, resembles, strict=True)]

    async def _fits(self, text: str) -> bool:
        focus = [bare_topic(part.strip()) for part in _LIST.split(self.subject.focus) if part.strip()]
        if focus and not await self._is_in_focus(text, focus):
            return False
        excluded = [words for words in self.subject.left_out_words if not genre_named(words)]
        return all(chance < EXCLUDED for chance in await self._chances(text, excluded))

    async def _is_in_focus(self, text: str, focus: list[str]) -> bool:
        """Entailment alone takes words too literally: to it, a loss is no news of earnings."""
        if any(terms(matter) and term_overlap(matter, text.partition("\n")[0]) == 1 for matter in focus):
            return True
        rest = await self._apart_from_topic([text, *focus])
        # The multilingual embeddings put a lone word near everything.
        is_english = all_english([text], [])
        return any(
            chance >= IN_FOCUS or (chance >= POSSIBLE and cosine >= NEAR) or (is_english and cosine >= VERY_NEAR)
            for chance, cosine in zip(await self._chances(text, focus), rest[1:] @ rest[0], strict=True)
        )

    async def _chances(self, text: str, matters: list[str]) -> list[float]:
        """A story tells of one launch, and the model denies that this is about "launches", so both are asked."""
        asked = [[f"This news is about {form}." for form in {matter, _one_of(matter)}] for matter in matters]
        return [max(await self.finder.support(claims, text)) for claims in asked]

    async def _resemble_unwanted(self, texts: list[str]) -> list[bool]:
        topic = bare_topic(self.subject.title)
        # A headline that says no more than the topic is like every story.
        unwanted = [headline for headline in self.subject.unlike if set(terms(headline)) - set(terms(topic))]
        if not unwanted or not texts:
            return [False] * len(texts)
        rest = await self._apart_from_topic([*unwanted, *texts, *self.earlier])
        cosines = (rest[: len(unwanted)] @ rest[len(unwanted) :].T).tolist()
        # On a narrow topic all stories are alike, so only those count that are more so than most.
        bars = [(statistics.median(row) if len(row) >= FEW_STORIES else ALIKE) + ABOVE_USUAL for row in cosines]
        return [
            any(row[n] >= max(bar, ALIKE) for row, bar in zip(cosines, bars, strict=True)) for n in range(len(texts))
        ]

    async def _apart_from_topic(self, texts: list[str]) -> "np.ndarray":
        """Unit vectors, without the part that the topic accounts for."""
        import numpy as np

        vectors = await self.finder.embed([bare_topic(self.subject.title), *texts])
        rest = vectors[1:] - np.outer(vectors[1:] @ vectors[0], vectors[0])
        return rest / np.linalg.norm(rest, axis=1, keepdims=True).clip(1e-6)


def _one_of(things: str) -> str:
    one = _PLURAL.sub("", re.sub(r"ies$", "y", things))
    return things if one == things else f"{'an' if one[:1] in 'aeiou' else 'a'} {one}"
