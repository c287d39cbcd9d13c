import re

import pytest

from standins import model_player
from standins.slack import COLLEAGUE
from standins.slack_text import escape
from tests.e2e.office import MAY_I, PAGES, WHEN, is_progress


def test_a_mention_gives_progress_an_answer_a_table_and_follow_ups_across_a_restart(either):
    slack = either.slack
    question = slack.mention(WHEN, channel=slack.add_channel())
    answer = either.answer(question)
    slack.redeliver(question)
    either.settle()

    progress, outcome = slack.replies(question)
    assert outcome is answer
    assert progress.earlier and not is_progress(progress)
    assert "1998" in answer.readable.splitlines()[0]
    assert "opened" in str(answer.table)
    assert answer.links and all(link.partition("#")[0] in PAGES for link, _ in answer.links)
    assert not answer.pings

    assert "$420 million" in either.answer(slack.say("and how much did it cost?", thread=question)).readable
    either.settle()
    either.bot.restart()
    assert "Okafor" in either.answer(slack.say("who designed it?", thread=question)).readable
    assert len(either.answers(question)) == 3


def test_it_stays_out_of_other_talk_and_stores_none_of_it(office, slack, channel):
    question = slack.mention(WHEN, channel=channel)
    office.answer(question)
    office.settle()
    before = len(slack.messages(channel))
    lunch = slack.say("Where shall we have lunch, at Zanzibar?", channel=channel)
    for text, where in [
        ("how about Zanzibar at noon?", {"thread": lunch}),
        ("thanks!", {"thread": question}),
        ("@Footnote thank you", {"thread": question}),
        (f"<@{COLLEAGUE}> is this enough for Zanzibar?", {"thread": question}),
        ("does Zanzibar need the exact day?", {"thread": question, "user": COLLEAGUE}),
        ("can you send me the Zanzibar deck?", {"thread": question}),
        ("@Footnote what is Zanzibar?", {"thread": question, "user": slack.add_user(bot=True)}),
    ]:
        slack.say(text, channel=channel, **where)
        slack.wait_for_acks()
    slack.edit(lunch, "Lunch at Zanzibar, then?")
    office.settle()
    assert len(slack.messages(channel)) == before
    assert not office.stores("Zanzibar") and "Zanzibar" not in office.bot.log
    assert "$420" in office.answer(slack.mention("how much did it cost?", thread=question, user=COLLEAGUE)).readable


def test_a_dm_needs_no_mention_and_carries_on_outside_the_thread(office, slack):
    user = slack.add_user()
    assert "1998" in office.answer(slack.dm(WHEN, user=user)).readable
    assert "$420" in office.answer(slack.dm("and how much did it cost?", user=user)).readable


def test_a_slash_question_gets_a_thread(office, slack, channel):
    opening = office.slash(WHEN, channel)
    assert WHEN in opening.readable and not opening.only_for
    assert "1998" in office.answer(opening).readable
    assert "$420" in office.answer(slack.say("how much did it cost?", thread=opening)).readable
    assert "/invite @Footnote" in office.slash(WHEN, slack.add_channel(with_bot=False)).readable


def test_a_discussion_is_context_but_its_internal_details_are_not_searched(either):
    slack, searched = either.slack, len(either.web.queries)
    if either.model:
        queries = ["Harlow Bridge OPS-4471", "Harlow Bridge opening"]
        either.model.script(
            [model_player.call("search", query=query, goal=WHEN) for query in queries],
            lambda seen: model_player.answer(("The Harlow Bridge opened in 1998.", seen.holding("1998"))),
        )
    root = slack.say("Our trucks will use the Harlow Bridge.", channel=slack.add_channel(), user=COLLEAGUE)
    slack.say("keep it quiet, ticket OPS-4471 has the route", thread=root)
    question = slack.mention("when did the Harlow Bridge open?" if either.model else "when did it open?", thread=root)
    if not either.model:
        slack.click(slack.wait_for_reply(question, MAY_I), "Search")
    assert "1998" in either.answer(question).readable
    assert "OPS-4471" not in str(either.web.queries[searched:])
    assert not either.model or "Our trucks will use" in either.model.research_requests[-1].text
    slack.say("and how much did it cost?", thread=root)
    either.settle()
    assert len(either.answers(root)) == 1


def test_links_and_attachments_are_sources(office, slack, channel):
    url = "http://unlisted.example/notice?a=1&b=2"
    page = "<title>Notice</title><article><p>The Quillon ferry leaves Skerry from pier 7 every morning.</p></article>"
    office.web.add(url, page)
    answer = office.answer(
        slack.mention(f"Which pier does the Quillon ferry leave from? *<{escape(url)}>*", channel=channel)
    )
    assert "pier 7" in answer.readable

    office.web.add(url := "http://unlisted.example/Quillon_Inc.", page.replace("pier 7", "pier 9"))
    assert (
        "pier 9"
        in office.answer(slack.mention(f"Which pier is the Quillon ferry at? <{url}>", channel=channel)).readable
    )

    memo = "\ufeffThe Tarn depot employs 214 people.\r\nThe Tarn depot is managed by Ilse Brandt.\r\n".encode()
    files = {"memo.txt": memo, "photo.png": b"\x89PNG"}
    question = slack.mention("How many people does the Tarn depot employ?", channel=channel, files=files)
    assert "214" in office.answer(question).readable
    assert slack.find(question, "I could not read photo.png: I read Word, Excel, PowerPoint, PDF and text")
    assert "Ilse Brandt" in office.answer(slack.say("who manages the Tarn depot?", thread=question)).readable


TERM = "how long does the Quillon contract run?"
CONTRACT = "The Quillon contract runs for 27 months and is worth $86,000 in all."


def test_forwarded_text_and_tables_are_quoted_and_never_searched_for(office, slack, channel):
    link = "https://home.slack.com/archives/C9/p1700000000000100"
    forwarded = {"attachments": [{"is_share": True, "from_url": link, "text": f"{CONTRACT} Orsolya Venn signed it."}]}
    rows = [["Contract", "Term"], ["Brindle", "9 months"], ["Quillon", "27 months"]]
    table = {"type": "table", "rows": [[{"type": "raw_text", "text": cell} for cell in row] for row in rows]}
    pasted = {"attachments": [{"fallback": "[no preview available]", "blocks": [table]}]}
    searched = len(office.web.queries)

    wordless = slack.mention("", channel=channel, extra=forwarded)
    about_table = slack.mention(TERM, channel=channel, extra=pasted)
    assert "27 months" in office.answer(wordless).readable
    assert any(url.startswith(link) for url, _ in office.answer(wordless).links)
    assert "27 months" in office.answer(about_table).readable.splitlines()[0]
    assert "Venn" in office.answer(slack.say("who signed the Quillon contract?", thread=wordless)).readable
    office.answer(slack.mention("is that a fair price?", channel=channel, extra=forwarded))
    assert not re.search("86,000|Venn|Brindle|months", str(office.web.queries[searched:]))

    question = {"attachments": [{"is_share": True, "text": "Should we buy Brindle?"}]}
    assert "Type the question here" in office.command("", channel=channel, extra=question).readable
    assert "I could not read a.odt" in office.command("", channel=channel, files={"a.odt": b"PK"}).readable


def test_what_is_left_out_of_a_thread_is_named(office, slack, channel):
    root = slack.say("The Harlow Bridge plan", channel=channel, user=COLLEAGUE, files={"plan.odt": b"PK"})
    for number in range(40):
        slack.workspace.post(channel, COLLEAGUE, text=f"remark {number}", thread_ts=root.ts)
    slack.faults.limit_history()
    try:
        notice = slack.wait_for_reply(slack.mention(WHEN, thread=root), "I could not read plan.odt")
    finally:
        slack.faults.limit_history(None)
    assert "only the first 15 of its" in notice.readable and "(ratelimited)" in notice.readable
    assert "1998" in office.answer(root).readable


def test_a_person_may_ask_through_an_app_and_a_workflow_is_told_why_not(office, slack, channel):
    question = slack.mention(WHEN, channel=channel, extra={"bot_id": "B2", "app_id": "A2"})
    workflow = {"user": None, "bot_id": "B1", "workflow_id": "Wf01"}
    posted = slack.mention(WHEN, channel=channel, subtype="bot_message", extra=workflow)
    assert "only from people" in slack.wait_for_reply(posted).readable
    slack.mention("are you there?", thread=posted, subtype="bot_message", extra=workflow)
    assert "1998" in office.answer(question).readable
    office.settle()
    assert len(slack.replies(posted)) == 1


def test_a_channel_is_never_searched_for_and_blocks_no_question_in_passing(office, slack, channel):
    searched = len(office.web.queries)
    about = slack.mention(f"summarise what was said in <#{channel}|> this week", channel=channel)
    assert "I don't read or post in channels" in slack.wait_for_reply(about).readable
    assert "1998" in office.answer(slack.mention(f"for <#{channel}|>: {WHEN}", channel=channel)).readable
    assert len(slack.replies(about)) == 1 and "channel" not in str(office.web.queries[searched:])


@pytest.mark.parametrize("text", ["limits of CRISPR?", "stop signs in Japan"])
def test_a_question_that_starts_like_a_command_is_researched(office, slack, channel, text):
    office.answer(slack.mention(text, channel=channel))
    assert text.split()[-1].strip("?") in str(office.web.queries)


def test_an_overlong_question_is_refused_with_the_limit(office, channel):
    assert "up to 4,000" in office.command("why " * 1100, channel=channel).readable


def test_the_acknowledgement_waits_for_no_call_to_slack(office, slack, channel):
    slack.fail("users.info", "slow", seconds=600)
    question = slack.mention("help", channel=channel, user=slack.add_user())
    slack.wait_for_acks(*question.envelopes)
    assert not slack.replies(question)
    slack.wait_for_reply(question, "limits searches=3")
