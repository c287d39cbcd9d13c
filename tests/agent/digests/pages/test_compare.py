import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.digests.page_stories import quoted_span
from agent.digests.pages.compare import changes_between
from agent.document import Page
from tests.agent.digests.pages.reading import SAMPLES, card, in_words, items, markup, paragraphs, read, table, told

STARTER = card("Starter", "$10 a month", "Email support", "5 seats")
TEAM = card("Team", "$20 a month", "Email support", "Single sign-on", "50 seats")
PRO = card("Pro", "$50 a month", "Email support", "Audit log")
FEATURES = ["Feature|Starter|Team", "Single sign-on|✗|✓", "Audit log|✗|✓", "Seats|5|50"]
TERMS = paragraphs("You can leave at the end of any month.", "Refunds take ten days to arrive.")
STEPS = ["Fill the tank", "Switch it on", "Wait for the light", "Press the button"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "repeated-value.html",
            [
                "Starter: $10 to $20 per month",
                "Large mug: was “In stock”, now “Sold out”",
                "Web app: was “Operational”, now “Major outage”",
                "API: was “Major outage”, now “Operational”",
            ],
        ),
        (
            "dates-and-figures.html",
            [
                "Application deadline: 3 March 2027 to 17 April 2027",
                "Latest version: 4.2.10 to 4.2.11",
                "Support hours: was “Mon–Fri 09:00–17:00”, now “Mon–Thu 10:00–15:00”",
                "Support hours: “50k” is now “10k” in “The Starter plan includes 10k visitors a month.”",
                "Application deadline: “1 March 2027” is now “1 September 2027” in “Version 2 of the API will be "
                "switched off as of 1 September 2027.”",
                "Support hours: “4.5%” is now “-4.5%” in “The operating margin was -4.5% in the last quarter.”",
            ],
        ),
        (
            "marks.html",
            [
                "Single sign-on, Team: lost (✓ to ✗)",
                "“Free phone support” is struck out",
                "The team mug costs $9: can be ordered now",
            ],
        ),
        ("relative-time.html", []),
        ("xml-attributes.xml", ["firmware › stable, version: 3.8.1 to 3.8.4"]),
        ("key-order.json", []),
    ],
)
def test_samples(name, expected):
    files = [SAMPLES / f"watch-{name.replace('.', f'.{when}.')}" for when in ("before", "after")]
    assert told(*(file.read_bytes() for file in files), name) == expected


def divs(text):
    return "".join(f"<div>{line}</div>" for line in text.split("|"))


def timer(*figures):
    return divs("|".join(f"{n}|{unit}" for n, unit in zip(figures, ("Days", "Hours", "Minutes"), strict=True)))


NO_CHANGE = {
    "cards": (STARTER + TEAM + PRO + TERMS, PRO + STARTER + TEAM + TERMS),
    "items": (items(*STEPS, tag="ol"), items(*STEPS[::-1], tag="ol")),
    "rows": (table(*FEATURES), table(FEATURES[0], *FEATURES[:0:-1])),
    "columns": (table(*FEATURES), table("Feature|Team|Starter", "Single sign-on|✓|✗", "Audit log|✓|✗", "Seats|50|5")),
    "ranked rows": (table("#|Tool|Price", "1|Saw|$9", "2|Awl|$4"), table("#|Tool|Price", "1|Awl|$4", "2|Saw|$9")),
    "sections": (
        "<h2>North</h2><p>Open</p><h2>South</h2><p>Shut</p><p>Ask at the desk</p>",
        "<h2>South</h2><p>Shut</p><h2>North</h2><p>Open</p><p>Ask at the desk</p>",
    ),
    "bare pairs": (divs("Saw|$9|Awl|$4|File|$9"), divs("File|$9|Saw|$9|Awl|$4")),
    "bare pairs, value first": (divs("$9|Saw|$4|Awl|$7|File"), divs("$7|File|$4|Awl|$9|Saw")),
    "split paragraph": (TERMS, TERMS.replace("</p><p>", " ")),
    "list to paragraphs": (items(*STEPS), paragraphs(*STEPS)),
    "heading to paragraph": (f"<h2>Terms</h2>{TERMS}", f"<p>Terms</p>{TERMS}"),
    "heading level": (
        f"<h2>A</h2>{TERMS}<h3>Plans</h3>{items(*STEPS)}",
        f"<h2>A</h2>{TERMS}<h2>Plans</h2>{items(*STEPS)}",
    ),
    "advert": (paragraphs("Sponsored: cheap flights"), paragraphs("Sponsored: warm socks")),
    "labelled advert": (paragraphs("Advertisement", "Buy socks now"), paragraphs("Advertisement", "Fly to Rome")),
    "timer in boxes": (timer("04", "13", "09"), timer("03", "22", "41")),
    "ages in a table": (
        table("Job|Posted|Views", "Welder|yesterday|12", "Fitter|3 days ago|130"),
        table("Job|Posted|Views", "Fitter|4 days ago|171", "Welder|2 days ago|19"),
    ),
    "counter in a heading": (f"<h2>12 comments</h2>{TERMS}", f"<h2>14 comments</h2>{TERMS}"),
    "clock under its heading": ("<h2>Last updated</h2><p>2 June 2025</p>", "<h2>Last updated</h2><p>9 July 2025</p>"),
}


@pytest.mark.parametrize("name", NO_CHANGE)
def test_order_markup_and_noise_are_no_change(name):
    assert told(*NO_CHANGE[name]) == []


CHANGES = {
    "two plans": (
        STARTER + TEAM,
        STARTER.replace("$10", "$20") + TEAM.replace("$20", "$30"),
        ["Starter: $10 to $20 a month", "Team: $20 to $30 a month"],
    ),
    "new plan": (STARTER + TEAM, STARTER + PRO + TEAM, ["Added “Pro” ($50 a month; Email support; Audit log)"]),
    "plan for plan": (
        STARTER + TEAM,
        STARTER + PRO,
        [
            "Added “Pro” ($50 a month; Email support; Audit log)",
            "Removed “Team” ($20 a month; Email support; Single sign-on; 50 seats)",
        ],
    ),
    "renamed plan with a new price": (
        STARTER + TEAM,
        STARTER + TEAM.replace("Team", "Business").replace("$20", "$25"),
        ["Business: $20 to $25 a month", "“Team” is now called “Business”"],
    ),
    "feature moves": (
        STARTER + TEAM + PRO,
        STARTER + TEAM.replace("<li>Single sign-on</li>", "") + PRO.replace("</ul>", "<li>Single sign-on</li></ul>"),
        ["“Single sign-on” moved from Team to Pro"],
    ),
    "item moves": (
        f"<h2>Supported</h2>{items('Linux', 'Solaris')}<h2>Retired</h2>{items('Irix')}",
        f"<h2>Supported</h2>{items('Linux')}<h2>Retired</h2>{items('Irix', 'Solaris')}",
        ["“Solaris” moved from Supported to Retired"],
    ),
    "feature that others have too": (
        STARTER + TEAM,
        STARTER.replace("<li>Email support</li>", "") + TEAM,
        ["Starter: removed “Email support”"],
    ),
    "tick in a list": (
        items("✓ Backups", "✓ Exports"),
        items("✗ Backups", "✓ Exports"),
        ["Lost “Backups”"],
    ),
    "sale": (STARTER + TEAM, STARTER.replace("$10", "<s>$10</s> $8") + TEAM, ["Starter: $10 to $8 a month"]),
    "renamed heading": (
        f"<h2>Terms</h2>{TERMS}<h3>Steps</h3>{items(*STEPS)}",
        f"<h2>Small print</h2>{TERMS}<h3>Steps</h3>{items(*STEPS)}",
        ["“Terms” is now called “Small print”"],
    ),
    "inserted heading": (TERMS, f"<h2>Terms</h2>{TERMS}", ["New section “Terms”"]),
    "inserted step": (
        items(*STEPS, tag="ol"),
        items(STEPS[0], "Close the lid", *STEPS[1:], tag="ol"),
        ["Added “Close the lid”"],
    ),
    "inserted numbered section": (
        f"<h2>1. Terms</h2>{TERMS}<h2>2. Steps</h2>{items(*STEPS)}",
        f"<h2>1. Scope</h2><p>For trade only.</p><h2>2. Terms</h2>{TERMS}<h2>3. Steps</h2>{items(*STEPS)}",
        ["New section “Scope” (For trade only.)"],
    ),
    "new release": (
        f"<h2>1.1</h2><h3>Fixed</h3>{items('Login')}<h2>1.0</h2><h3>Fixed</h3>{items('Export')}",
        f"<h2>1.2</h2><h3>Fixed</h3>{items('Search')}<h2>1.1</h2><h3>Fixed</h3>{items('Login')}",
        ["New section “1.2” (Fixed; Search)", "Removed section “1.0” (Fixed; Export)"],
    ),
    "price as a heading": (
        "<h2>Starter</h2><h3>$10</h3><h2>Team</h2><h3>$20</h3>",
        "<h2>Starter</h2><h3>$20</h3><h2>Team</h2><h3>$30</h3>",
        ["Starter: $10 to $20", "Team: $20 to $30"],
    ),
    "bare values change places": (divs("Saw|$9|Awl|$4"), divs("Saw|$4|Awl|$9"), ["Saw: $9 to $4", "Awl: $4 to $9"]),
    "bare states change places": (
        divs("Web|Up|API|Down|Mail|Up"),
        divs("Web|Down|API|Up|Mail|Up"),
        ["Web: was “Up”, now “Down”", "API: was “Down”, now “Up”"],
    ),
    "states within items": (
        items("Saw in stock", "Awl sold out"),
        items("Saw sold out", "Awl in stock"),
        ["Was “Saw in stock”, now “Saw sold out”", "Was “Awl sold out”, now “Awl in stock”"],
    ),
    "cells change places": (
        table(*FEATURES),
        table(*FEATURES[:2], "Audit log|✓|✗", FEATURES[3]),
        ["Audit log, Starter: gained (✗ to ✓)", "Audit log, Team: lost (✓ to ✗)"],
    ),
    "row for row": (
        table(*FEATURES),
        table(*FEATURES[:2], "Sandbox|✗|✓", FEATURES[3]),
        ["New row “Sandbox” (Starter: ✗; Team: ✓)", "Removed row “Audit log” (Starter: ✗; Team: ✓)"],
    ),
    "new column": (
        table(*FEATURES),
        table("Feature|Starter|Pro|Team", "Single sign-on|✗|✓|✓", "Audit log|✗|✓|✓", "Seats|5|20|50"),
        ["New column “Pro” (Single sign-on: ✓; Audit log: ✓; Seats: 20)"],
    ),
    "renamed column": (
        table(*FEATURES),
        table("Feature|Starter|Business", *FEATURES[1:]),
        ["“Team” is now called “Business”"],
    ),
    "sentence in a paragraph": (
        paragraphs("We post on Mondays and Fridays. Returns are free for all orders. Gift wrap costs a little more."),
        paragraphs("We post on Mondays and Fridays. Gift wrap costs a little more."),
        ["Removed “Returns are free for all orders.”"],
    ),
    "code": ("<pre>a = 1\nrun(a)</pre>", "<pre>a = 1\nrun[a]</pre>", ["Was “run(a)”, now “run[a]”"]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_told_once_with_its_place(name):
    old, new, expected = CHANGES[name]
    assert told(old, new) == expected


def test_data_is_compared_by_its_names():
    plans = [{"name": "Starter", "price": 12, "tags": ["a", "b"]}, {"name": "Team", "price": 40, "tags": []}]
    old = {"generated_at": "2025-06-02T09:00:01Z", "open": True, "plans": plans}
    new = {"plans": [plans[1], plans[0] | {"price": 40, "tags": ["b", "a"]}], "open": False}
    new["generated_at"] = "2025-06-09T09:00:04Z"
    assert told(json.dumps(old), json.dumps(new), "a.json") == [
        "plans › Starter, price: 12 to 40",
        "open: was “true”, now “false”",
    ]


def shop(price, availability, body):
    offer = {
        "@type": "Offer",
        "price": price,
        "priceCurrency": "USD",
        "availability": f"https://schema.org/{availability}",
    }
    data = json.dumps({"@type": "Product", "name": "Acme saw", "offers": offer})
    return read(markup(body.format(price), f'<script type="application/ld+json">{data}</script>'))


def test_an_offer_is_told_once():
    body = '<p class="price">${0}</p><p>In stock</p><button>Add to basket</button><p>Yours for ${0} with free post.</p>'
    old = shop("19.00", "InStock", body)
    new = shop("24.00", "OutOfStock", body.replace("In stock", "Sold out").replace("<button", "<button disabled"))
    assert in_words(changes_between(old, new), new) == [
        "Acme saw: $19.00 to $24.00",
        "Acme saw: was in stock, is now out of stock",
    ]
    unseen = shop("19.00", "OutOfStock", body)
    assert in_words(changes_between(old, unseen), unseen) == ["Acme saw: was in stock, is now out of stock"]


def test_a_change_is_quoted_from_its_own_place():
    old, new = read(markup(TEAM + STARTER)), read(markup(TEAM + STARTER.replace("$10", "$20")))
    (change,) = changes_between(old, new)
    assert change.span[0] == new.text.rindex("$20 a month") > new.text.index("Starter")


def page_of(lines):
    return Page(url="http://a.example", text="\n".join(lines))


def test_a_change_deep_in_a_very_long_line():
    line = "1" * 8000 + " word" * 2000
    new = page_of([f"{line} $25 {line}"])
    (change,) = changes_between(page_of([f"{line} $20 {line}"]), new)
    start, end = quoted_span(change, change.span, new)
    assert "$25" in new.text[start:end] and end - start <= 400
    assert in_words([change], new)[0].startswith("“$20” is now “$25” in “…word")


@settings(max_examples=25, deadline=None)
@given(st.integers(1, 120), st.integers())
def test_every_changed_line_is_reported_once_and_no_other(count, seed):
    chance = random.Random(seed)
    old = [f"Item {number} costs ${chance.randint(1, 3)}" for number in range(count)]
    new = [line + "9" * chance.randint(0, 1) for line in old[chance.randint(0, 3) :]] + ["Open late"]
    chance.shuffle(new)
    found = changes_between(page_of(old), page_of(new))
    assert sorted(change.old for change in found if change.old) == sorted(set(old) - set(new))
    assert sorted(change.new for change in found if change.new) == sorted(set(new) - set(old))
