import pytest

from bot.slack.attachments import may_see_token
from bot.slack.discussion import MAX_REMARKS, Remark, as_context
from bot.slack.text import shared_text


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://files.slack-gov.com/files-pri/T1-F1/a.pdf", True),
        ("http://files.slack.com/a.pdf", False),
        ("https://files.slack.com.other.example/a.pdf", False),
        ("https://files.slack.com@other.example/a.pdf", False),
        ("https://notslack.com/a.pdf", False),
        ("", False),
    ],
)
def test_the_token_goes_only_to_slack(url, allowed):
    assert may_see_token(url, "https://slack.com/api/") == allowed


def test_a_long_discussion_keeps_its_opening_and_its_end():
    remarks = [Remark(str(number), [], ours=False, to_us=False) for number in range(100)]
    remarks += [Remark("a question", [], ours=False, to_us=True), Remark("an answer", [], ours=True, to_us=False)]
    context = as_context(remarks)
    assert (len(context), context[0], context[-1]) == (MAX_REMARKS, "0", "99")


def test_a_forwarded_message_counts_and_a_link_preview_does_not():
    forwarded = {"is_share": True, "from_url": "https://x.slack.com/archives/C1/p1", "text": "R&amp;D doubled"}
    preview = {"from_url": "https://a.example", "text": "Subscribe now"}
    assert shared_text({"attachments": [forwarded, preview]}) == "R&D doubled"
