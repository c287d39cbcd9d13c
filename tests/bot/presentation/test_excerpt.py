import pytest

from bot.presentation.citing import best_rows
from bot.presentation.describe import headline
from bot.presentation.evidence_rows import row_caveats
from bot.presentation.excerpt import excerpt
from tests.bot.sample_reports import row, variant

PRICE, SUPPORT = "The Team plan costs $12 a month.", "Support answers within 4 hours."
LONG = f"Quillbase is where teams write together, on any device. {PRICE} {SUPPORT} "
LONG += "You can cancel whenever you like, and keep all that you wrote."


def shown(answer=f"{PRICE[:-1]} [1].", quote=LONG, claim=PRICE, **more):
    evidence = [row(quote, **more).model_copy(update={"claim": claim})]
    return excerpt(variant(answer=answer, short_answer=None, evidence=evidence), 1)


def test_a_long_quote_is_cut_to_the_sentence_that_carries_the_claim():
    assert shown() == PRICE


def test_the_other_side_of_a_dispute_is_cut_to_what_the_answer_quotes():
    assert shown(f"Sources disagree. “{PRICE}” [1]", stance="contradicts") == PRICE


def test_a_row_cited_twice_keeps_the_proof_of_both():
    assert shown("Team costs $12 [1]. Support takes 4 hours [1].") == f"{PRICE} {SUPPORT}"


def test_a_row_that_backs_many_steps_loses_none_of_them():
    steps = ["Open the security settings of your workspace", "Copy the long service address and entity name"]
    steps += ["Create another application at your identity provider", "Paste both copied values there", "Press save"]
    quote = " ".join(f"{step}." for step in steps)
    assert shown("\n".join(f"- {step} [1]." for step in steps), quote, steps[0]) == quote


def test_no_is_a_headline_though_the_answer_has_a_word_that_begins_so():
    assert headline(variant(answer="SSO: Business only (not Team) [1]", short_answer="No")) == "No"
    assert headline(variant(answer="No, only Business has it [1].", short_answer="No")) == ""


@pytest.mark.parametrize(
    "doubt",
    [
        {"stance": "contradicts", "answer": "That price is wrong [1]."},
        {"quote": "Plan\tPrice\n" + LONG},
        {"answer": "团队版每月收费12美元 [1]。", "claim": "团队版每月收费12美元。"},
    ],
)
def test_in_doubt_the_whole_quote_is_shown(doubt):
    assert shown(**doubt) == doubt.get("quote", LONG)


def test_background_rows_are_not_passed_off_as_support():
    rows = [row("a"), row("b", origin=2, labels=["context"]), row("c", origin=3, stance="contradicts")]
    report = variant(answer="Unclear.", evidence=rows)
    assert best_rows(report) == [1, 3]
    assert row_caveats(report, 2) == ["context"]
