"""Whatever its size, all that is to be shown arrives, in any layout that Slack may force on it."""

import re
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from agent.host import StepRecord
from agent.report import Cell, CheckedClaim, Matrix, Section
from bot.slack import blocks
from bot.slack.blocks.builders import table
from bot.slack.blocks.fallback import split_mrkdwn
from bot.slack.blocks.inline import from_mrkdwn, to_mrkdwn
from bot.slack.outbox.layout import CUT_SHORT, OutboxContent, laid_out
from standins import slack_text
from standins.slack_limits import check_blocks
from standins.slack_workspace import Message
from tests.bot.sample_reports import ROWS, short_text, variant

quick = settings(max_examples=25)
# No layout adds or escapes this letter, so counting it tells whether anything was lost.
MARK = "ж"
texts = st.builds(
    lambda filler, times: (MARK + filler) * times,
    st.sampled_from(["", " ", "\n", ". ", '"', "&", "<!here>", "😀"]),
    st.sampled_from([1, 1, 30, 700, 3000]),
)
BRICKS = [
    *(blocks.paragraph, blocks.quotation, blocks.context, blocks.section, blocks.header),
    lambda text: blocks.bullets(["a", text, "b"], numbered=True),
    lambda text: blocks.bullets(["a"], title=text),
    lambda text: table(["a", "b"], [["c", "d"], ["e", text], ["f", "g"]]),
]
stacks = st.lists(st.tuples(st.sampled_from(BRICKS), texts), min_size=1, max_size=3)
STOP = blocks.controls(blocks.button("Stop", "stop", "1"))


def shown(*messages):
    for message in messages:
        check_blocks(message.blocks)
    return "\n".join(slack_text.read(message.blocks) for message in messages)


@quick
@given(stacks, texts)
def test_a_message_and_its_rest_hold_every_letter(stack, small_print):
    first = blocks.message([brick(text) for brick, text in stack], footer=[blocks.context(small_print), STOP])
    expected = sum(text.count(MARK) for _, text in stack) + small_print.count(MARK)
    assert shown(first, *first.rest).count(MARK) == expected
    assert first.blocks[-1] == STOP


@quick
@given(stacks, st.sampled_from(["rich_text", "sections", "text", "short_text"]))
def test_a_simpler_layout_holds_every_letter_or_says_so(stack, layout):
    first = blocks.message([brick(text) for brick, text in stack], footer=[STOP])
    sent = Message("C", "1", "U", *laid_out(OutboxContent(text=first.text, blocks=first.blocks, layout=layout)))
    assert sent.pings == [] and len(sent.text) <= (40_000 if layout == "text" else 4000)
    assert sent.readable.count(MARK) == shown(first).count(MARK) or sent.text.endswith(CUT_SHORT)


@given(st.lists(st.sampled_from(["a", " ", "\n", "&amp;", "<https://a.example/|a b>"]), max_size=60).map("".join))
def test_text_is_split_outside_links_and_entities(text):
    parts = list(split_mrkdwn(text, 30))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= 30 and re.fullmatch(r"(?:[a \n]|&amp;|<[^<>]+>)+", part) for part in parts)


@given(short_text)
def test_mrkdwn_is_read_back_with_only_the_links_and_mentions_that_code_made(text):
    made = [blocks.user("U0ASKER"), blocks.link("https://a.example/?a=1&copy=2", "Prices")]
    written = to_mrkdwn(blocks.paragraph(text, *made, text)["elements"][0]["elements"], 100_000)
    assert [part for part in from_mrkdwn(written) if part["type"] != "text"] == made


def test_no_part_of_a_report_or_a_trace_is_shortened():
    long, numbers = MARK * 600, list(range(1, len(ROWS) + 1))
    cell = Cell(subject=long, aspect=long, status="found", value=long, citations=numbers)
    report = variant(
        notes=[long],
        open_questions=[long],
        claims=[CheckedClaim(claim=long, verdict="supported", citations=numbers)],
        sections=[Section(heading=long, text=long)],
        matrix=Matrix(subjects=[long], aspects=[long], cells=[cell]),
    )
    answer = shown(*blocks.render_outcome(report, "run"))
    assert (answer.count(long), answer.count(" ".join(f"[{number}]" for number in numbers))) == (8, 2)
    step = StepRecord(number=1, thought=long, actions=[long] * 12, reflection=long, started_at=datetime.now(UTC))
    assert shown(*blocks.render_trace([step])).count(long) == 14
