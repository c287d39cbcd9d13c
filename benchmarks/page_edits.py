"""Edits to a saved page's markup: some that a watch must tell, and some that it must not."""

import copy
import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from lxml import html

from agent.document import Page
from agent.text import one_line

NEW_PARAGRAPH = "From next spring every order will carry a handling charge, which the Quenby office will collect."
NEW_ITEM = "Collection from the Quenby office"
_MARGIN_LINKS = "//*[self::nav or self::aside or self::footer or @id='footer' or @class='footer']//a"
_FIGURE = re.compile(r"(?<![\w.,:/-])[1-9]\d{0,2}(?![\w:/-]|[.,]\d)")
_NOT_OF_SUBSTANCE = re.compile(r"ago\b|views?\b|comment|review|like|repl|posts?\b|updated|rating|©", re.IGNORECASE)


@dataclass
class Edited:
    after: str
    before: str = ""
    """If the first read needs an edit too."""
    sign: str = ""
    """What the alert must hold. Empty if there must be no alert."""
    was: str = ""
    """Text that an earlier version must have stored for the edit to be in what it watched."""


class Editor:
    """Each edit is None if the page has no place for it."""

    def __init__(self, markup: str, page: Page) -> None:
        self._tree = html.document_fromstring(markup.encode(), html.HTMLParser(encoding="utf-8"))
        self._page, self._chance = page, random.Random(page.url)
        self._lines = {re.sub(r"^\d+\. ", "", line) for line in re.split("[\n\t]", page.text)}
        self.unedited = _markup(self._tree)

    def planted(self) -> dict[str, Callable[[], Edited | None]]:
        edits = self.figure, self.price, self.word, self.added_paragraph, self.removed_paragraph, self.added_item
        return {edit.__name__: edit for edit in edits}

    def cosmetic(self) -> dict[str, Callable[[], Edited | None]]:
        return {edit.__name__: edit for edit in (self.order, self.ages_and_counters, self.advert, self.surroundings)}

    def figure(self) -> Edited | None:
        def fits(element: html.HtmlElement) -> bool:
            return bool(_FIGURE.search(element.text or "")) and not _NOT_OF_SUBSTANCE.search(_text(element))

        if (element := self._pick(fits, "p", "li", "td", "div", "dd", "h2", "h3")) is None:
            return None
        was, figure = _text(element), str(int(_FIGURE.search(element.text)[0]) + 7)
        element.text = _FIGURE.sub(figure, element.text, count=1)
        return Edited(_markup(element), sign=figure, was=was)

    def price(self) -> Edited | None:
        offer = self._page.declared.offer
        if not offer or not (figure := re.search(r"\d+[.,]\d\d\b", offer.price)) or figure[0] not in self.unedited:
            return None
        old, new = figure[0], str(int(figure[0][0]) % 9 + 1) + figure[0][1:]
        pattern = rf"(?<!\d){old[:-3]}([.,]){old[-2:]}(?!\d)"
        return Edited(re.sub(pattern, rf"{new[:-3]}\g<1>{new[-2:]}", self.unedited), sign=new, was=old)

    def word(self) -> Edited | None:
        if (element := self._pick(lambda one: len((one.text or "").split()) > 8, "p", "li", "div")) is None:
            return None
        was, words = _text(element), element.text.split()
        place = self._chance.randrange(1, len(words) - 1)
        words[place : place + self._chance.randint(0, 1)] = ["never"]
        element.text = " ".join(words) + " " * element.text[-1].isspace()
        return Edited(_markup(element), sign="never", was=was)

    def added_paragraph(self) -> Edited | None:
        return self._add(self._pick(_is_prose, "p"), NEW_PARAGRAPH)

    def added_item(self) -> Edited | None:
        return self._add(self._pick(lambda one: len(_text(one)) > 10 and one.find(".//a") is None, "li"), NEW_ITEM)

    def removed_paragraph(self) -> Edited | None:
        if (element := self._pick(_is_prose, "p")) is None:
            return None
        root, was = element.getroottree().getroot(), _text(element)
        element.drop_tree()
        return Edited(_markup(root), sign=was[:15], was=was)

    def order(self) -> Edited | None:
        """The items of a list or the rows of a table, in reverse."""
        element = self._pick(lambda one: one.getparent().getparent().tag != "thead", "li", "td")
        if element is None:
            return None
        element = element.getparent() if element.tag == "td" else element
        holder, kept = element.getparent(), int(element.tag == "tr")
        if len(holder) < 3 or holder.xpath(".//*[@rowspan or @colspan]"):
            return None
        holder[kept:] = holder[kept:][::-1]
        return Edited(_markup(holder))

    def ages_and_counters(self) -> Edited | None:
        return self._swap(
            "Posted yesterday · 1,204 views · 9 comments", "Posted 3 days ago · 1,377 views · 12 comments"
        )

    def advert(self) -> Edited | None:
        return self._swap("Sponsored: warm socks", "Sponsored: fly to Rome this winter for less than a train ticket")

    def surroundings(self) -> Edited | None:
        """Other links in the menus, sidebar and footer."""
        root = copy.deepcopy(self._tree)
        links = [one for one in root.xpath(_MARGIN_LINKS) if len(_text(one)) > 6 and _text(one) not in self._page.text]
        if len(links) < 6:
            return None
        for number, link in enumerate(self._chance.sample(links, 6)):
            link.text = f"Ten things to see in Quenby, part {number}"
        return Edited(_markup(root))

    def _swap(self, old: str, new: str) -> Edited | None:
        edited = self._add(self._pick(_is_prose, "p"), old)
        return edited and Edited(edited.after.replace(old, new), before=edited.after)

    def _add(self, neighbour: html.HtmlElement | None, text: str) -> Edited | None:
        if neighbour is None:
            return None
        added = neighbour.makeelement(neighbour.tag, neighbour.attrib)
        added.text = text
        neighbour.addnext(added)
        return Edited(_markup(added), sign="Quenby", was=_text(neighbour))

    def _pick(self, fits: Callable[[html.HtmlElement], bool], *tags: str) -> html.HtmlElement | None:
        """In a copy of the page, an element that is a line of its main text and stands only once."""
        by_text: dict[str, list[html.HtmlElement]] = {}
        for element in copy.deepcopy(self._tree).iter(*tags):
            if len(element) < 20 and (text := _text(element)) in self._lines and text and fits(element):
                by_text.setdefault(text, []).append(element)
        found = [elements[0] for elements in by_text.values() if len(elements) == 1]
        return self._chance.choice(found) if found else None


def _is_prose(element: html.HtmlElement) -> bool:
    return len(_text(element)) > 80


def _text(element: html.HtmlElement) -> str:
    return one_line(element.text_content())


def _markup(element: html.HtmlElement) -> str:
    return html.tostring(element.getroottree(), encoding="unicode")
