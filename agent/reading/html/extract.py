"""Reads a web page: by a site rule if one matches, else from general signals, else from its structured data."""

from bisect import bisect_left

from agent.document import LeftOut, Offer, Page
from agent.reading.builder import PageBuilder
from agent.reading.html import main_text, shells
from agent.reading.html.blocks import Block
from agent.reading.html.by_rule import choose_by_rule
from agent.reading.html.choice import Choice
from agent.reading.html.compose import compose
from agent.reading.html.continuations import frames_of, next_page_of
from agent.reading.html.declared import declared_details, declared_offer
from agent.reading.html.dom import Dom
from agent.reading.html.kinds import kind_of
from agent.reading.html.late_data import awaits_data
from agent.reading.html.metadata import around_headline, authors_of, base_of, canonical_of, links_of
from agent.reading.html.model import ContentModel
from agent.reading.html.offers import ShownPrice, shown_price
from agent.reading.html.published import revision_date, shown_date, stated_date
from agent.reading.html.rules import SiteRules
from agent.reading.html.structured import Thing
from agent.reading.html.tree import parse_html
from agent.reading.html.view import View
from agent.reading.html.walls import is_for_subscribers, raise_for_wall
from agent.reading.html.whole import widen
from agent.reading.parsed import Parsed
from agent.text.messages import translatable

DECLARED_PRICE = "Price in the page's data, not shown on it:"
_TEASER = 600


def read_html(dom: Dom, rules: SiteRules, refresh: str = "", model: ContentModel | None = None) -> Parsed:
    """Raises ReadError for a login wall, paywall, bot check or soft 404."""
    choice = _by_rules(dom, rules) or _by_model(dom, model)
    if dom.loaded_by != "file":
        if dom.loaded_by == "http" and (target := shells.redirect_of(dom.root, choice.blocks, refresh)):
            return Parsed(moved_to=target)
        raise_for_wall(dom.root, dom.outline, choice.blocks, dom.title, dom.data)
    choice, things = _or_embedded_article(choice, dom)
    if dom.whole:
        widen(choice, dom.loaded_by == "file")
    page, offsets = _page_of(choice, dom)
    main = choice.blocks
    _add_metadata(page, main, dom, things)
    parsed = Parsed(page)
    if dom.loaded_by != "file" and choice.view is dom:
        ends = [*offsets.values(), len(page.text) + 1]
        page.left_out = [
            LeftOut(ends[bisect_left(choice.numbers, n)], block.text, block.box.hidden)
            for n, block in enumerate(dom.outline.blocks)
            if n not in offsets
        ]
        frames = frames_of(dom, choice.numbers, page.declared.offer is not None)
        parsed.frames = [(url, ends[bisect_left(choice.numbers, n)]) for url, n in frames]
    if dom.loaded_by != "file" and page.kind != "product":
        parsed.next_page = next_page_of(dom)
    has_price = page.declared.offer and page.declared.offer.basis != "declared"
    if not shells.is_shell(dom.root, main):
        parsed.awaits_script = dom.loaded_by == "http" and not has_price and awaits_data(choice)
    elif dom.loaded_by == "http":
        parsed.is_shell = True
        parsed.page = page if shells.has_content(main) or parsed.frames else None
    elif any(map(shells.is_placeholder, main)) and not shells.has_content(main) and not parsed.frames:
        parsed.page = None
    return parsed


def _by_rules(dom: Dom, rules: SiteRules) -> Choice | None:
    generator = " ".join(dom.data.meta.get("generator", []))
    matching = (rule for rule in rules.rules if rule.applies(dom.url, generator, dom.markup))
    return next(filter(None, (choose_by_rule(dom, rule) for rule in matching)), None)


def _by_model(dom: Dom, model: ContentModel | None) -> Choice:
    choice = main_text.choose(dom, model)
    spans = [
        choice.numbers[bisect_left(choice.numbers, p.first) : bisect_left(choice.numbers, p.last)] for p in dom.posts
    ]
    is_discussion = sum(len(dom.outline.blocks[n].text) for span in spans for n in span) > 0.7 * choice.size
    choice.kind = kind_of(dom.kinds, choice.blocks, sum(map(bool, spans)) if is_discussion else 0)
    choice.posts = dom.posts if choice.kind == "forum" else []
    return choice


def _or_embedded_article(choice: Choice, dom: Dom) -> tuple[Choice, list[Thing]]:
    things = dom.data.articles()
    # A site that marks its article as paid has not given it to us, even if the text is in its data.
    if choice.size < _TEASER and not is_for_subscribers(dom.data):
        markup, holder = dom.embedded_article()
        view = View(parse_html(markup))
        if (embedded := Choice(view, view.shown)).size > 2 * choice.size:
            embedded.title = title if isinstance(title := holder.get("headline") or holder.get("title"), str) else ""
            return embedded, [*things, holder]
    return choice, things


def _page_of(choice: Choice, dom: Dom) -> tuple[Page, dict[int, int]]:
    """With where each block's part begins in its text."""
    declared = declared_offer(dom.index, dom.data)
    price = shown_price(dom, declared) if choice.view is dom else None
    if price:
        choice.numbers = sorted({*choice.numbers, price.block, price.button or price.block})
    builder = PageBuilder()
    offsets = compose(
        builder, choice.view, choice.numbers, choice.posts, base_of(dom.root, dom.url) if dom.whole else None
    )
    end = builder.offset
    stated = f"{declared.prices[0]:f}".removesuffix(".0") if declared.prices and dom.kinds["product"] and end else ""
    if stated and not price:
        builder.paragraph(f"{DECLARED_PRICE} {stated} {declared.currency}")
    page = builder.page(dom.url, **choice.details(), declared=declared_details(dom.data))
    if price:
        page.declared.offer = _shown_offer(page, price, offsets[price.block])
    elif stated:
        start = end + len(DECLARED_PRICE) + 1
        page.declared.offer = Offer(price=page.text[start:], start=start, basis="declared")
    if offer := page.declared.offer:
        offer.product, offer.availability = declared.product or dom.title, declared.availability
        page.kind = "product" if declared.prices or offer.basis != "guessed" else page.kind
    return page, offsets


def _shown_offer(page: Page, price: ShownPrice, after: int) -> Offer | None:
    start = page.text.find(price.text, after)
    basis = "guessed" if not price.is_clear else "shown and declared" if price.is_declared else "shown"
    return Offer(price=price.text, start=start, basis=basis) if start >= 0 else None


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
        page.published, page.labels = revised, [*page.labels, translatable("dated by its last update")]
