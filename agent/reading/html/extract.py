"""Reads a web page: by a site rule if one matches, else from general signals, else from its structured data."""

from agent.document import Page
from agent.reading.html import main_text, shells
from agent.reading.html.blocks import Block, outline_of
from agent.reading.html.by_rule import read_by_rule
from agent.reading.html.dom import Dom
from agent.reading.html.kinds import kind_of
from agent.reading.html.metadata import around_headline, authors_of, canonical_of, links_of
from agent.reading.html.model import ContentModel
from agent.reading.html.posts import locate_posts
from agent.reading.html.published import revision_date, shown_date, stated_date
from agent.reading.html.rules import SiteRules
from agent.reading.html.structured import Thing
from agent.reading.html.tree import parse_html
from agent.reading.html.walls import is_for_subscribers, raise_for_wall
from agent.reading.parsed import Parsed

_TEASER = 600


def read_html(dom: Dom, rules: SiteRules, refresh: str = "", model: ContentModel | None = None) -> Parsed:
    """Raises ReadError for a login wall, paywall, bot check or soft 404."""
    page, main = _by_rules(dom, rules) or _by_model(dom, model)
    if dom.loaded_by != "file":
        if dom.loaded_by == "http" and (target := shells.redirect_of(dom.root, main, refresh)):
            return Parsed(moved_to=target)
        raise_for_wall(dom.root, dom.outline, main, dom.title, dom.data)
    things = dom.data.articles()
    # A site that marks its article as paid has not given it to us, even if the text is in its data.
    if len(page.text) < _TEASER and not is_for_subscribers(dom.data):
        markup, holder = dom.embedded_article()
        embedded = [block for block in outline_of(parse_html(markup)).blocks if not block.box.hidden]
        if len(text := "\n".join(block.text for block in embedded)) > 2 * len(page.text):
            page, main, things = Page(url=page.url, text=text), embedded, [*things, holder]
            page.title = title if isinstance(title := holder.get("headline") or holder.get("title"), str) else ""
    _add_metadata(page, main, dom, things)
    if not shells.is_shell(dom.root, main):
        return Parsed(page)
    if dom.loaded_by == "http":
        return Parsed(page if shells.has_content(main) else None, is_shell=True)
    return Parsed(None if any(map(shells.is_placeholder, main)) and not shells.has_content(main) else page)


def _by_rules(dom: Dom, rules: SiteRules) -> tuple[Page, list[Block]] | None:
    generator = " ".join(dom.data.meta.get("generator", []))
    matching = (rule for rule in rules.rules if rule.applies(dom.url, generator, dom.markup))
    return next(filter(None, (read_by_rule(dom, rule) for rule in matching)), None)


def _by_model(dom: Dom, model: ContentModel | None) -> tuple[Page, list[Block]]:
    chosen = main_text.choose(dom, model)
    main = [dom.outline.blocks[n] for n in chosen]
    posts = locate_posts(dom.posts, dom.outline, chosen)
    is_discussion = sum(post.end - post.start for post in posts) > 0.7 * sum(len(block.text) for block in main)
    kind = kind_of(dom.kinds, main, len(posts) if is_discussion else 0)
    text = "\n".join(block.text for block in main)
    return Page(url=dom.url, text=text, kind=kind, posts=posts if kind == "forum" else []), main


def _add_metadata(page: Page, main: list[Block], dom: Dom, things: list[Thing]) -> None:
    """Fills in what a rule has not."""
    root, data = dom.root, dom.data
    page.title = page.title or dom.title
    opening = around_headline(dom.outline, page.title, main)
    page.authors = page.authors or [post.author for post in page.posts[:1]]
    page.authors = page.authors or authors_of(data, things, opening if page.kind != "listing" else [])
    _add_date(page, dom, things, opening)
    page.canonical_url = canonical_of(root, dom.url)
    page.links = links_of(root, main, dom.url)


def _add_date(page: Page, dom: Dom, things: list[Thing], opening: list[Block]) -> None:
    stated = page.published or stated_date(dom.data, things)
    if page.kind in ("product", "listing"):
        page.published = stated  # the dates shown there are those of reviews and entries
    elif page.kind == "forum":
        shown = shown_date(dom.root, opening, dom.data, dom.url)
        # A thread began with its earliest post, wherever votes have put that.
        page.published = min(filter(None, (stated, shown, *(post.published for post in page.posts))), default=None)
    else:
        page.published = stated or shown_date(dom.root, opening, dom.data, dom.url)
    if page.kind == "article" and not page.published and (revised := revision_date(opening)):
        page.published, page.labels = revised, [*page.labels, "dated by its last update"]
