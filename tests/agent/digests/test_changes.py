import pytest

from agent.digests.changes import Change, changes_between, differing_part, snapshot_of
from agent.digests.feedback import product_of
from agent.page import Page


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
def test_clocks_adverts_and_tidying_are_no_change(old, new):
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
def test_substance_is(old, new):
    assert changes(old, new) == [Change(old, new)]


def test_long_lines_are_cut_around_the_difference():
    part = differing_part(Change("word " * 200 + "costs $20", "word " * 200 + "costs $25"), 100)
    assert part.old.endswith("$20") and part.new.endswith("$25") and len(part.new) <= 100


@pytest.mark.parametrize(
    ("topic", "product"),
    [
        ("user feedback on Acme Notes", "Acme Notes"),
        ("what people are saying about Figma", "Figma"),
        ("Pixel 9 reviews", "Pixel 9"),
        ("小米汽车的用户反馈", "小米汽车"),
        ("Supreme Court opinions", ""),
        ("EU AI Act", ""),
    ],
)
def test_feedback_is_told_from_news(topic, product):
    assert product_of(topic) == product
