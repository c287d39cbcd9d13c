import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.addresses import addresses_in
from bot.slack.events import Details
from bot.slack.parsing.channel_references import is_about_a_channel, without_channels
from bot.slack.parsing.markup import channels_in, plain_text
from bot.slack.parsing.message_content import content_of
from standins.slack_text import escape

URL = "http://docs.quillon.example/terms_of_use"


def mrkdwn(text):
    return {"type": "mrkdwn", "text": text}


def rich(*elements):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(elements)}]}


@pytest.mark.parametrize("mark", ["*", "_", "`", "~", "```", "*_"])
def test_formatting_round_a_link_is_dropped(mark):
    assert plain_text(f"how long? {mark}<{URL}>{mark[::-1]}") == f"how long? {URL}"


@given(st.text("*_~`()'s.,? \n我", max_size=6), st.text("*_~`()'s.,? \n我", max_size=6), st.booleans())
def test_nothing_beside_a_link_joins_its_address(before, after, labelled):
    link = f"<{URL}|the terms>" if labelled else f"<{URL}>"
    assert addresses_in(plain_text(f"{before}{link}{after}<{URL}2>{after}")) == [URL, f"{URL}2"]


@given(st.text("ab<>&|@#!;*lt ", max_size=30))
def test_typed_text_comes_back_as_typed(typed):
    assert plain_text(escape(typed)) == " ".join(typed.split())
    assert plain_text(content_of({"blocks": [rich({"type": "text", "text": typed})]}).markup) == " ".join(typed.split())


def test_an_apps_blocks_are_read_in_place_of_its_notification():
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Result<T>"}},
        {"type": "section", "text": mrkdwn("R&amp;D"), "fields": [mrkdwn("Up 4%")], "accessory": mrkdwn("Open")},
        {"type": "actions", "elements": [{"type": "button", "text": mrkdwn("Share")}]},
        {"type": "carousel", "elements": [{"type": "card", "title": mrkdwn("Card"), "body": mrkdwn("Its body")}]},
        {"type": "markdown", "text": "A line"},
        rich({"type": "user", "user_id": "U2"}, {"type": "text", "text": " see "}, {"type": "link", "url": URL}),
    ]
    content = content_of({"bot_id": "B1", "text": "New story", "blocks": blocks})
    assert plain_text(content.markup) == f"Result<T>\nR&D\nUp 4%\nCard\nIts body\nA line\n@someone see {URL}"


def test_a_table_keeps_its_empty_cells_and_is_not_the_authors_words():
    head = [{"type": "raw_text", "text": name} for name in ("Plan", "Seats", "Price")]
    row = [rich({"type": "text", "text": "Team\n<new>"}), None, {"type": "raw_number", "value": 0}]
    table = {"type": "table", "rows": [head, row]}
    for holder in ({"blocks": [table]}, {"attachments": [{"fallback": "[no preview available]", "blocks": [table]}]}):
        content = content_of({"text": "which plan?", **holder}, link="here")
        assert content.markup == "which plan?"
        assert [(part.name, part.text, part.link) for part in content.shared] == [
            ("Pasted table", "Plan\tSeats\tPrice\nTeam <new>\t\t0", "here")
        ]


def test_a_forwarded_message_counts_with_its_files_and_a_link_preview_does_not():
    forwarded = {"is_share": True, "from_url": "https://x.slack.com/archives/C1/p1", "author_name": "Ana"}
    forwarded |= {"text": "R&amp;D doubled", "files": [{"name": "a.txt"}]}
    forwarded["attachments"] = [{"fields": [{"title": "Staff", "value": 40}]}]
    content = content_of({"attachments": [forwarded, {"from_url": "https://a.example", "text": "Subscribe now"}]})
    assert [(part.name, part.text) for part in content.shared] == [
        ("Forwarded message by Ana", "R&D doubled"),
        ("Message from an app", "Staff: 40"),
    ]
    assert [file.name for file in content.files] == ["a.txt"]


def test_no_depth_of_nesting_loses_the_text():
    block, attachment = mrkdwn("deep"), {"text": "deeper"}
    for _ in range(5000):
        block, attachment = {"type": "container", "child_blocks": [block]}, {"attachments": [attachment]}
    content = content_of({"blocks": [block], "attachments": [attachment]})
    assert (content.markup, content.shared[0].text) == ("deep", "deeper")


NAMES = "type text title value url rows elements blocks fields files attachments message_blocks message size is_share"
KINDS = "mrkdwn table raw_text rich_text_section link user <#C1|> \ud800\0"
OBJECTS = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | st.sampled_from(KINDS.split()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=5),
    max_leaves=25,
)


@given(st.lists(st.dictionaries(st.sampled_from(NAMES.split()), OBJECTS, max_size=6), max_size=3))
def test_any_json_gives_content_that_can_be_stored(parts):
    content = content_of({"blocks": parts, "attachments": parts, "files": parts})
    details = Details(files=content.files, shared=content.shared)
    assert Details.model_validate_json(details.model_dump_json()) == details
    assert len(content.files) >= len(parts) and all(part.text for part in content.shared)


@pytest.mark.parametrize(
    "markup",
    [
        "summarise what was said in <#C7|> this week",
        "what did <#C7|sales> decide about the Paylo price?",
        "in <#C7|>, what did Ana say about the Paylo price?",
        "check <#C7> and tell me when the ferry launch is",
        "I was away from <#C7|> all week. What did they decide on the ferry launch?",
        "catch me up on <#C7|>",
        "Summarise the points that we made in <#C7|>",
        "What did we decide in <#C7|> about Paylo?",
        "tl;dr <#C7|>",
        "what are the open action items for <#C7|>?",
        "<#C7|>",
        "post this in <#C7|>",
        "was wurde in <#C7|> besprochen?",
    ],
)
def test_requests_about_a_channel(markup):
    assert is_about_a_channel(plain_text(markup), channels_in(markup))


@pytest.mark.parametrize(
    ("markup", "question"),
    [
        ("for <#C7|>: when did the Harlow Bridge open?", "when did the Harlow Bridge open?"),
        ("compare Paylo and Wagewise for <#C7|hr>", "compare Paylo and Wagewise"),
        ("for <#C7|>: what causes inflation?", "what causes inflation?"),
        ("who is the #1 ferry maker? cc <#C7|>", "who is the #1 ferry maker?"),
        ("someone in <#C7|> asked when the Harlow Bridge opened", "someone asked when the Harlow Bridge opened"),
        ("who owns the Tarn depot we saw in <#C7|>?", "who owns the Tarn depot we saw?"),
        ("Paylo came up in <#C7|>. How much does it cost?", "Paylo came up. How much does it cost?"),
    ],
)
def test_a_channel_named_in_passing_is_left_out(markup, question):
    text, channels = plain_text(markup), channels_in(markup)
    assert not is_about_a_channel(text, channels)
    assert without_channels(text, channels) == question


@given(st.lists(st.sampled_from(["<#C7|>", "<#C8|deal-x>", "<#C9|预算>", "for", "in", "why", "tolls", "?", ","])))
def test_no_channels_name_stays_in_a_question(words):
    markup = " ".join(words)
    question = without_channels(plain_text(markup), channels_in(markup))
    assert "#" not in question and question.count("tolls") == words.count("tolls")
