"""Web pages for tests, read without a server."""

import json

from agent.document import Page
from agent.reading.html.dom import Dom
from agent.reading.html.extract import read_html
from agent.reading.html.rules import SiteRules
from agent.reading.parsed import Parsed

RULES = SiteRules.load()
PROSE = "<p>Rotaleaf keeps the rotas, holidays and timesheets of small teams in one place, as it has for years.</p>"
TICK = '<svg viewBox="0 0 24 24"><path d="M4 12l5 5L20 6"/></svg>'
CROSS = '<svg viewBox="0 0 24 24"><path d="M18 6 6 18"/><path d="m6 6 12 12"/></svg>'


def parsed(markup: str, url: str = "http://site.example/page") -> Parsed:
    return read_html(Dom(markup, url), RULES)


def web_page(body: str, head: str = "", url: str = "http://site.example/page") -> Page:
    return parsed(f"<html><head><title>Rotaleaf</title>{head}</head><body><main>{body}</main>", url).require_page()


def json_ld(**thing: object) -> str:
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def plan_card(name: str, price: str, *features: str, badge: str = "") -> str:
    items = "".join(f"<li>{feature}</li>" for feature in features)
    top = f'<div class="badge">{badge}</div>' * bool(badge)
    return (
        f'<div class="plan{" hot" * bool(badge)}">{top}<div class="x1">{name}</div><div class="x2">{price}</div>'
        f'<div class="x3">per user a month</div><ul>{items}</ul></div>'
    )


def shop_page(buying: str, head: str = "") -> Page:
    others = "".join(
        f'<div class="tile"><h3><a href="/p/{n}">Kettle {n}</a></h3><div class="price">£{n}9.00</div></div>'
        for n in range(1, 5)
    )
    return parsed(
        f'<html><head><title>Norrit blender</title>{head}</head><body><div class="top">Free delivery over £50</div>'
        f'<h1>Norrit blender</h1>{buying}<button class="add-to-cart">Add to basket</button>{PROSE}'
        f'<div class="related">{others}</div>',
        "http://shop.example/norrit",
    ).require_page()
