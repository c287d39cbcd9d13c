"""Reads a web page: by a site rule if one matches, else from general signals, else from its structured data."""

from agent.document import Page
from agent.reading.html import main_text, shells
from agent.reading.html.blocks import Block, outline_of
from agent.reading.html.by_rule import read_by_rule
from agent.reading.html.document import Document
from agent.reading.html.kinds import kind_of
from agent.reading.html.metadata import around_headline, authors_of, canonical_of, links_of
from agent.reading.html.model import ContentModel
from agent.reading.html.posts import locate
from agent.reading.html.published import revision_date, shown_date, stated_date
from agent.reading.html.rules import SiteRules
from agent.reading.html.structured import Thing
from agent.reading.html.tree import parse_html
from agent.reading.html.walls import is_for_subscribers, refuse_walls
from agent.reading.parsed import Parsed

_TEASER = 600


def read_html(document: Document, rules: SiteRules, refresh: str = "", model: ContentModel | None = None) -> Parsed:
    """Raises Refusal for a wall."""
    page, main = _by_rules(document, rules) or _in_general(document, model)
    if document.origin != "file":
        if document.origin == "http" and (target := shells.redirect_of(document.root, main, refresh)):
            return Parsed(moved_to=target)
        refuse_walls(document.root, document.outline, main, document.title, document.data)
    things = document.data.articles()
    # A site that marks its article as paid has not given it to us, even if the text is in its data.
    if len(page.text) < _TEASER and not is_for_subscribers(document.data):
        markup, holder = document.embedded_article()
        embedded = [block for block in outline_of(parse_html(markup)).blocks if not block.box.hidden]
        if len(text := "\n".join(block.text for block in embedded)) > 2 * len(page.text):
            page, main, things = Page(url=page.url, text=text), embedded, [*things, holder]
            page.title = title if isinstance(title := holder.get("headline") or holder.get("title"), str) else ""
    _describe(page, main, document, things)
    if not shells.is_shell(document.root, main):
        return Parsed(page)
    if document.origin == "http":
        return Parsed(page if shells.has_substance(main) else None, is_shell=True)
    return Parsed(None if any(map(shells.is_placeholder, main)) and not shells.has_substance(main) else page)


def _by_rules(document: Document, rules: SiteRules) -> tuple[Page, list[Block]] | None:
    generator = " ".join(document.data.meta.get("generator", []))
    matching = (rule for rule in rules.rules if rule.applies(document.url, generator, document.markup))
    return next(filter(None, (read_by_rule(document, rule) for rule in matching)), None)


def _in_general(document: Document, model: ContentModel | None) -> tuple[Page, list[Block]]:
    chosen = main_text.choose(document, model)
    main = [document.outline.blocks[n] for n in chosen]
    posts = locate(document.posts, document.outline, chosen)
    is_discussion = sum(post.end - post.start for post in posts) > 0.7 * sum(len(block.text) for block in main)
    kind = kind_of(document.kinds, main, len(posts) if is_discussion else 0)
    text = "\n".join(block.text for block in main)
    return Page(url=document.url, text=text, kind=kind, posts=posts if kind == "forum" else []), main


def _describe(page: Page, main: list[Block], document: Document, things: list[Thing]) -> None:
    """Fills in what a rule has not."""
    root, data = document.root, document.data
    page.title = page.title or document.title
    opening = around_headline(document.outline, page.title, main)
    page.authors = page.authors or [post.author for post in page.posts[:1]]
    page.authors = page.authors or authors_of(data, things, opening if page.kind != "listing" else [])
    _date(page, document, things, opening)
    page.canonical_url = canonical_of(root, document.url)
    page.links = links_of(root, main, document.url)


def _date(page: Page, document: Document, things: list[Thing], opening: list[Block]) -> None:
    stated = page.published or stated_date(document.data, things)
    if page.kind in ("product", "listing"):
        page.published = stated  # the dates shown there are those of reviews and entries
    elif page.kind == "forum":
        shown = shown_date(document.root, opening, document.data, document.url)
        # A thread began with its earliest post, wherever votes have put that.
        page.published = min(filter(None, (stated, shown, *(post.published for post in page.posts))), default=None)
    else:
        page.published = stated or shown_date(document.root, opening, document.data, document.url)
    if page.kind == "article" and not page.published and (revised := revision_date(opening)):
        page.published, page.labels = revised, [*page.labels, "dated by its last update"]
