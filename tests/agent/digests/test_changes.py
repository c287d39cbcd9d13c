import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.digests.article import article_of
from agent.digests.changes import (
    Change,
    changes_between,
    differing_part,
    differs_beyond,
    extend_partial_snapshot,
    snapshot_of,
)
from agent.digests.digest import Snapshot
from agent.document import Page


def changes(old, new):
    before, after = (Page(url="http://a.example", text=f"Pricing\n{text}") for text in (old, new))
    return changes_between(snapshot_of(before, before), snapshot_of(after, after))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Last updated: 3 March 2025, 10:15 UTC", "Last updated: 4 March 2025, 9:02 UTC"),
        ("Monday, June 2, 2025", "Tuesday, June 3, 2025"),
        ("Generated 2025-06-02T09:00:01Z in 12 ms", "Generated 2025-06-03T09:00:07Z in 9 ms"),
        ("Posted 5 minutes ago · 1,204 views", "Posted 2 days ago · 1,900 views"),
        ("© 2024 Acme", "© 2025 Acme"),
        ("Sponsored: cheap flights", "Sponsored: warm socks"),
        ("Advertisement\nBuy socks now", "Advertisement\nFly to Rome"),
        ("Team plan\nFree plan", "Free plan\nTeam plan"),
        ("You will recieve a bill.", "You will receive a bill"),
    ],
)
def test_clocks_adverts_order_and_spelling_are_no_change(old, new):
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Team\t$20", "Team\t$25"),
        ("Team\t$20", "Team\t€20"),
        ("Deadline: 3 March 2025", "Deadline: 10 March 2025"),
        ("Open 9:00 to 17:00", "Open 9:00 to 15:00"),
        ("SSO is included", "SSO is not included"),
        ("Updated today: the plan costs $20", "Updated today: the plan costs $25"),
    ],
)
def test_prices_deadlines_and_terms_are_changes(old, new):
    assert changes(old, new) == [Change(old, new)]


def test_long_lines_are_cut_around_the_difference():
    part = differing_part(Change("word " * 200 + "costs $20", "word " * 200 + "costs $25"), 100)
    assert part.old.endswith("$20") and part.new.endswith("$25") and len(part.new) <= 100
    for tail, beyond in (("$20", False), ("$25", True)):
        change = Change(f"from $1 {'word ' * 200}to $20", f"from $2 {'word ' * 200}to {tail}")
        assert differs_beyond(change, differing_part(change, 100)) == beyond


def test_a_change_deep_in_a_very_long_line():
    line = "1" * 8000 + " word" * 2000
    assert changes(f"{line} $20 {line}", f"{line} $25 {line}") == [Change(f"{line} $20 {line}", f"{line} $25 {line}")]


@given(st.integers(1, 200), st.integers())
def test_every_changed_line_is_reported_once_and_no_other(count, seed):
    chance = random.Random(seed)
    old = [f"Item {number} costs ${chance.randint(1, 3)}" for number in range(count)]
    new = [line + "9" * chance.randint(0, 1) for line in old[chance.randint(0, 3) :]] + ["Open late"]
    found = changes("\n".join(old), "\n".join(new))
    assert sorted(change.old for change in found if change.old) == sorted(set(old) - set(new))
    assert sorted(change.new for change in found if change.new) == sorted(set(new) - set(old))


ROWS = [f"Part {number} costs $5" for number in range(3400)]


@pytest.mark.parametrize(
    ("stored", "lines", "expected"),
    [
        (ROWS[:3000], ["New range", *ROWS], [Change("", "New range")]),
        (ROWS[:3000], ROWS[1:], [Change(ROWS[0], "")]),
        (ROWS[:3000], [*ROWS[:2999], f"{ROWS[2999]}0", *ROWS[3000:]], [Change(ROWS[2999], f"{ROWS[2999]}0")]),
        (ROWS[:1500], [f"{row}\n" for row in ROWS[:1700]], []),
        (ROWS[:50], ROWS[:51], [Change("", ROWS[50])]),
    ],
    ids=["line added above", "line removed above", "last line edited", "blank lines", "short page that grew"],
)
def test_a_snapshot_of_a_page_s_start_does_not_announce_the_rest(stored, lines, expected):
    page = Page(url="http://a.example", text="\n".join(lines))
    assert changes_between(extend_partial_snapshot(Snapshot(lines=stored), page), snapshot_of(page, page)) == expected


@given(
    st.lists(
        st.sampled_from(["LEEDS (AP) — ", "Vans are back", " sold out", ". ", "\n", "Sign up", "大模型。", "A" * 400])
    )
)
def test_an_article_s_sentences_are_on_its_page(pieces):
    page = Page(url="http://a.example", text="".join(pieces))
    article = article_of(page)
    assert all(sentence in page.text for sentence in article.sentences) if article else "Vans" not in page.text
