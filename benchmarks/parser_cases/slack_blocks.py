"""Laying out text from people, pages and models as Slack messages."""

from agent.report import Evidence, Report
from benchmarks.parser_cases import Case, repeated, runs
from bot.slack import blocks
from bot.slack.blocks.builders import table
from bot.slack.blocks.fallback import split_mrkdwn, whole_text
from bot.slack.blocks.inline import from_mrkdwn

TEXTS = {
    "ordinary": repeated("The `Team` plan costs *$12* a month, see https://a.example/{n}. "),
    **runs("a", " ", "\n", "<a", "<a:b", "&", "@", "*", " *a", "`", "汉", "a."),
}
QUOTE = Evidence(claim="It costs $12.", quote="It costs $12.", url="https://a.example/" + "p" * 80, title="Prices")


def outcome(answer: str) -> object:
    report = Report(question="Price?", status="answered", stop_reason="sources_agree", answer=answer, evidence=[QUOTE])
    return blocks.render_outcome(report, "run")


def as_text(text: str) -> object:
    return [from_mrkdwn(part) for part in split_mrkdwn(whole_text([blocks.paragraph(*blocks.markup(text))]), 3000)]


def lines(size: int) -> list[str]:
    return [f"line {number}" for number in range(size)]


CASES = [
    Case("slack notice", blocks.render_notice, usual=12_000, shapes=TEXTS),
    Case("slack text for blocks", as_text, usual=12_000, shapes=TEXTS),
    Case("slack file as text", lambda text: blocks.render_refused_file("a.md", "", text), usual=12_000, shapes=TEXTS),
    Case(
        "slack answer",
        outcome,
        usual=12_000,
        shapes={"ordinary": repeated("It costs ${n} a month [1]. "), **runs("a", "[1]", "[9]", "[1, ", "a ")},
    ),
    Case("slack list", lambda items: blocks.paginate([blocks.bullets(items)]), usual=300, shapes={"lines": lines}),
    Case(
        "slack table",
        lambda cells: blocks.paginate([table(["Line"], [[cell] for cell in cells])]),
        usual=300,
        shapes={"lines": lines},
    ),
]
