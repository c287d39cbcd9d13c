"""Audits in Slack."""

import uuid

from tests.e2e.office import is_answer

HERALD = "http://coast-herald.example/harlow-bridge"


def test_a_file_is_audited_exported_and_watched(either):
    office, url = either, f"http://tolls-{uuid.uuid4().hex[:6]}.example/"
    slack, channel = office.slack, office.slack.add_channel()
    office.web.add_article(url, "Tolls", "The toll for a lorry is $27 each way. Cyclists cross free of charge.")
    card = "# Project Zephyr\n\nThe toll for a lorry is $27 each way [1].\n\n"
    card += f"The Harlow Bridge cost $510 million [2].\n\n[1] {url}\n[2] {HERALD}"
    searches = len(office.web.queries)
    question = slack.mention("can you check the citations in this?", channel=channel, files={"card.md": card.encode()})
    answer = office.answer(question)
    assert "1 of 2 claims" in answer.readable and "$420 million" in answer.readable
    exported = office.after(channel, lambda: slack.click(answer, "Export as a web page")).files[0]
    assert b"Project Zephyr" in exported.data
    assert "every Monday" in office.after(channel, lambda: slack.click(answer, "Watch this document")).readable
    office.web.add_article(url, "Tolls", "The toll for a lorry is $31 each way. Cyclists cross free of charge.")
    slack.mention("watch run 1", channel=channel)
    alert = slack.wait_for_reply(question, lambda message: "now says $31" in message.readable)
    assert "Your document says $27" in alert.readable and "is $27 each way" in alert.readable
    assert len(office.web.queries) == searches
    slack.delete(question)
    office.wait_until_erased("Project Zephyr")


def test_a_colleagues_message_and_a_link_are_audited(office, slack, channel):
    said = slack.say(f"The Harlow Bridge opened in 1998 after six years of work. <{HERALD}|Herald>", channel=channel)
    slack.mention("audit this", thread=said)
    assert "Its one claim holds" in slack.wait_for_reply(said, is_answer).readable
    slack.mention("which claims checked out?", thread=said)
    listed = slack.wait_for_reply(said, lambda message: is_answer(message) and "Holds: “" in message.readable)
    assert "the claims of" in office.after(channel, lambda: slack.click(listed, "Watch this document")).readable
    office.web.add(
        "http://blog.example/harlow.md", f"Ferries stopped running the next winter ({HERALD}).", "text/markdown"
    )
    assert "holds" in office.answer(slack.mention("audit http://blog.example/harlow.md", channel=channel)).readable
    assert "as watch 2" in office.command("watch audit http://blog.example/harlow.md weekly", channel=channel).readable


def test_what_cannot_be_audited_or_watched_yet_is_said(office, slack, channel):
    card = {"card.md": f"The Harlow Bridge opened in 1998 ({HERALD}).".encode()}
    question = slack.mention("tell me when this battlecard goes stale", channel=channel, files=card)
    assert "Audit: card.md" in office.answer(question).readable
    assert "Which document" in office.command("audit this", channel=channel).readable
    question = slack.mention("audit this", channel=channel, files={"old.key": b"\0\1"})
    slack.wait_for_reply(question, lambda message: "I could not read old.key" in message.readable)
