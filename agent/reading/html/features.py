"""Describes each block in numbers, for the model that tells content from the rest.

The order of the columns is the model's: after any change here, fit it again (benchmarks/pages_fit.py).
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np

from agent.reading.html.blocks import Outline
from agent.reading.html.cards import HEADINGS
from agent.reading.html.cues import ROLES, Cues, CueWeights, cues_of, names_of, words_of
from agent.reading.html.dom import Dom
from agent.reading.html.kinds import KINDS, PRICE
from agent.reading.html.layout import Indices, Layout, Numbers, shifted, since

_TAGS = {"p": 1, "pre": 2, "blockquote": 3, "tr": 4, "li": 5, "dd": 6, "dt": 6, "div": 7, "td": 8}
_LANDMARKS = frozenset({"nav", "footer", "aside", "article", "main"})
_PAGE_WIDE = 0.9
"""Names on a box with this share of all text describe the page, not a part of it."""
_STOPS = re.compile(r"[.,;!?](?:\s|$)|[。，；！？、]")
_MAY_BE_DIGIT = re.compile(r"[0-9\x80-\U0010ffff]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d| ago\b")
_CLOSING = re.compile(
    r"related|you (?:may|might)|more (?:from|on|like|stories|articles|posts)|recommended"
    r"|(?:\d+ )?(?:comments?|responses?"
    r"|thoughts?|replies)\b|leave a|about the author|read (?:next|more)|latest|recent|popular|similar|share|subscribe"
    r"|sign up|相关|推荐|热门|评论",
    re.IGNORECASE,
)


class BlockFeatures:
    def __init__(self, dom: Dom) -> None:
        outline, summary = dom.outline, dom.data.first("description", "og:description")
        self.layout = layout = Layout(outline)
        blocks = outline.blocks
        words = [words_of(block.text[:300]) for block in blocks]
        self.block_cues = list(map(cues_of, blocks, words))
        self.box_names: list[frozenset[str]] = []
        self._walk_boxes(outline)
        texts = [block.text for block in blocks]
        self.linked = np.array([block.linked / len(block.text) for block in blocks])
        self.heading = np.array([HEADINGS.get(block.box.element.tag, 0) for block in blocks])
        self.section: Numbers = np.cumsum(self.heading > 0)
        stops = np.array([len(_STOPS.findall(text[:600])) for text in texts], dtype=float)
        self.priced = np.array([bool(PRICE.search(text[:80])) for text in texts], dtype=float)
        self.prose = ((layout.size > 80) & (stops > 0)) * (1 - self.linked)
        self.fixed = np.column_stack(
            [
                stops,
                *self._text_columns(outline, texts),
                *self._place_columns(texts, words, dom.title, summary),
                *self._repetition_columns(dom),
                *self._role_columns(outline),
                *self._mass_columns(self.prose),
                *self._around(self.linked),
                *self._around(self.prose),
                *(np.full(len(blocks), dom.kinds[kind]) for kind in KINDS),
            ]
        ).astype(np.float32)

    def _walk_boxes(self, outline: Outline) -> None:
        """Gives each box its names, the roles that it inherits, and a number shared by boxes on a like path."""
        paths: dict[Hashable, int] = {}
        self._roles: list[int] = []
        self._own_roles: list[int] = []
        self._depth: list[int] = []
        path: list[int] = []
        for box, size in zip(outline.boxes, self.layout.box_size.tolist(), strict=True):
            names, roles = names_of(box.element) if 0 < size <= self.layout.total * _PAGE_WIDE else (frozenset(), 0)
            above = box.parent.index if box.parent else None
            self.box_names.append(names)
            self._own_roles.append(roles)
            self._roles.append(roles if above is None else roles | self._roles[above])
            self._depth.append(0 if above is None else self._depth[above] + 1)
            step = (
                above and path[above],
                box.element.tag,
                box.element.get("class", "").partition(" ")[0].rstrip("-0123456789"),
            )
            path.append(paths.setdefault(step, len(paths)))
        self._box_path = np.array(path)
        self.path: Indices = self._box_path[self.layout.box]

    def _text_columns(self, outline: Outline, texts: list[str]) -> Iterable[Numbers]:
        size = self.layout.size
        copies, seen = Counter(texts), dict.fromkeys(texts, 0)
        rows = []
        for block in outline.blocks:
            text, opening = block.text, block.text[:80]
            seen[text] += 1
            tags = [element.tag for element in block.inline]
            link = block.inline[tags.index("a")].get("href", "") if "a" in tags else ""
            digits = sum(map(str.isdigit, opening)) if _MAY_BE_DIGIT.search(opening) else 0
            rows.append(
                (
                    _TAGS.get(block.box.element.tag, 0),
                    block.box.hidden,
                    copies[text],
                    seen[text],
                    text[-1] in '.!?。！？”"',
                    text.endswith(("...", "…", "…]")),
                    text[-1] in ":：",
                    digits / len(opening),
                    sum(map(str.isupper, opening)) / len(opening),
                    len(text.encode()) / len(text),
                    bool((digits or " ago" in opening) and _YEAR.search(opening)),
                    len(block.inline),
                    "button" in tags or "label" in tags or "input" in tags,
                    "strong" in tags or "b" in tags,
                    "em" in tags or "i" in tags,
                    "img" in tags,
                    link.startswith("#") + 2 * link.startswith("/") + 3 * link.startswith("http"),
                )
            )
        columns = np.array(rows, dtype=float).T
        yield from columns
        for column in (columns[2] > 1, self.priced, columns[10]):
            yield self.layout.box_means(column)[self.layout.surroundings[1]]
        yield from (self.priced, size, shifted(size, -1), shifted(size, 1), self.heading, shifted(self.heading, 1))
        yield np.bincount(self.path)[self.path]
        yield np.bincount(self.path, size)[self.path] / self.layout.total
        yield np.bincount(self.section, size)[self.section]

    def _place_columns(self, texts: list[str], words: list[list[str]], title: str, summary: str) -> Iterable[Numbers]:
        layout, places = self.layout, np.arange(len(texts))
        title_words, summary_words = set(words_of(title)), set(words_of(summary))
        like_title, like_summary = np.zeros(len(texts)), np.zeros(len(texts))
        for n, own in enumerate(words):
            if shared := len(title_words.intersection(own)):
                like_title[n] = shared / len(title_words.union(own))
            if shared := len(summary_words.intersection(own)):
                like_summary[n] = shared / len(summary_words)
        headline = int(np.argmax(like_title * (1 - self.linked / 2) + 0.5 * (self.heading == 1)))
        before = np.cumsum(layout.size) - layout.size
        closing = np.array([len(text) < 50 and bool(_CLOSING.match(text)) for text in texts])
        yield from (like_title, like_summary, *self._around(like_summary)[1:4], before / layout.total)
        yield from (places - headline, (before - before[headline]) / layout.total, len(texts) - places)
        yield from (since(closing), since(closing & (self.heading > 0)), since(self.heading > 0))
        yield np.cumsum(closing & (self.heading > 0) & (places > headline))
        # The first stretch of prose after the headline is nearly always the start of the content.
        lead = np.flatnonzero((places > headline) & (self.prose > 0.5))[:2]
        story = layout.tightest(np.isin(places, [headline, *lead]).astype(float), 1)
        body = layout.tightest(np.isin(places, lead if len(lead) else headline).astype(float), 1)
        yield from (layout.holds(story), layout.holds(body), np.isin(self.path, self.path[lead]))
        yield np.cumsum(self.prose * layout.size * (places > headline))
        yield np.cumsum(self.linked * (places > headline))
        yield np.cumsum((self.heading == 1) & (places > headline))
        yield from (since(self.prose > 0.5), since(self.prose[::-1] > 0.5)[::-1])
        yield np.array(self._depth)[layout.box]
        yield np.full(len(texts), layout.total)
        yield np.full(len(texts), (self.prose * layout.size).sum())
        for boxes in layout.surroundings:
            count = (layout.last - layout.first)[boxes]
            yield from (layout.box_size[boxes] / layout.total, layout.box_size[boxes] / count)
            yield (layout.first[boxes] <= headline) & (headline < layout.last[boxes])
        for boxes in layout.surroundings[:2]:
            yield from (places - layout.first[boxes], layout.last[boxes] - places)

    def _repetition_columns(self, dom: Dom) -> Iterable[Numbers]:
        """Posts and cards: on a forum or a listing they are the content, and elsewhere they are not."""
        layout, blocks = self.layout, dom.outline.blocks
        in_post, signed = np.zeros(len(blocks)), np.zeros(len(blocks))
        for number, post in enumerate(dom.posts):
            in_post[post.first : post.last] = 1 + (number > 0)
            signed[post.author_block] = 1
        is_forum = dom.kinds["forum"] > 0
        yield from (in_post * is_forum, in_post * (not is_forum), signed)
        siblings = np.unique(layout.parent * (self._box_path.max() + 1) + self._box_path, return_inverse=True)[1]
        is_card = layout.last - layout.first > 1
        count = np.bincount(siblings, is_card)[siblings] * is_card
        card = [0] * len(count)
        for index, (parent, repeats) in enumerate(zip(layout.parent.tolist(), count.tolist(), strict=True)):
            card[index] = index if repeats > max(2, count[card[parent]]) else card[parent]
        cards = np.array(card)[layout.box]
        share = np.bincount(siblings, layout.box_size)[siblings][cards] / layout.total * (cards > 0)
        priced = (layout.box_sums(self.priced)[cards] > 0) * (cards > 0)
        yield from (count[cards], share, layout.box_size[cards] * (cards > 0), priced)
        yield count[cards] / max(count[cards].max(), 1)
        self.in_catalogue = (share * priced == (share * priced).max()) & (priced > 0) & (count[cards] >= 6)
        yield share * priced / max((share * priced).max(), 1e-9)
        yield (cards > 0) * (dom.kinds["listing"] - dom.kinds["article"] - dom.kinds["product"])

    def _role_columns(self, outline: Outline) -> Iterable[Numbers]:
        """For each role: 2 if the block's own markup has it, 1 if a box around it does."""
        inherited = np.array(self._roles)[self.layout.box]
        inline = [0] * len(outline.blocks)
        for n, block in enumerate(outline.blocks):
            for element in block.inline[:3]:
                inline[n] |= names_of(element)[1]
        own = np.array(self._own_roles)[self.layout.box] | np.array(inline)
        landmarks = [(box, tag) for box in outline.boxes if (tag := box.element.tag) in _LANDMARKS]
        for bit in range(len(ROLES)):
            yield np.maximum(2 * (own >> bit & 1), inherited >> bit & 1)
        for tags in (("nav", "footer"), ("aside",), ("article",), ("main",)):
            marks = np.zeros(len(own) + 1)
            boxes = [box for box, tag in landmarks if tag in tags]
            np.add.at(marks, [box.first for box in boxes], 1)
            np.add.at(marks, [box.last for box in boxes], -1)
            inside = np.cumsum(marks)[:-1]
            yield from (inside, np.full(len(own), self.layout.size[inside > 0].sum() / self.layout.total))

    def _mass_columns(self, values: Numbers) -> list[Numbers]:
        """Where each block lies relative to the bulk of these values."""
        layout = self.layout
        mass = values * layout.size
        total = max(mass.sum(), 1)
        return [
            (np.cumsum(mass) - mass / 2) / total,
            *(layout.holds(layout.tightest(mass, share)) for share in (0.5, 0.7, 0.9)),
            *(layout.box_sums(mass)[boxes] / total for boxes in layout.surroundings[:4]),
            np.bincount(self.path, mass)[self.path] / total,
        ]

    def _around(self, values: Numbers) -> list[Numbers]:
        """A value, and its means over the block's surroundings, neighbours, section and look-alikes."""
        layout = self.layout
        means = layout.box_means(values)
        return [
            values,
            *(means[boxes] for boxes in layout.surroundings[:4]),
            *(layout.near_mean(values, *span) for span in ((-1, 0), (1, 2), (-6, 0), (1, 7))),
            layout.group_means(self.path, values),
            layout.group_means(self.section, values),
        ]

    def with_cues(self, weights: CueWeights) -> Numbers:
        """All columns: the fixed ones, and what the words in markup and text are worth."""
        inherited: list[float] = []
        worst: list[float] = []
        inner, own = (weights.worth(kind, self.box_names) for kind in ("in", "on"))
        for index, (worth, parent) in enumerate(zip(inner, self.layout.parent.tolist(), strict=True)):
            inherited.append(worth + inherited[parent] if index else worth)
            worst.append(min(worth, worst[parent]) if index else worth)
        around, least, on = (np.array(series)[self.layout.box] for series in (inherited, worst, own))
        words = np.sum(list(map(weights.worth, Cues._fields, zip(*self.block_cues, strict=True))), axis=0)
        chance = 1 / (1 + np.exp(-np.clip(around + on + words + weights.bias, -30, 30)))
        opening_words = words[np.searchsorted(self.section, self.section)]
        relative = around - np.average(around, weights=self.prose * self.layout.size + 0.01)
        columns = [around, relative, least, on, opening_words, *self._around(words), *self._around(chance)]
        return np.column_stack([self.fixed, *columns]).astype(np.float32)
