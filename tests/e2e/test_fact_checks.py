from standins.slack import ASKER, COLLEAGUE

RUMOUR = "The Harlow Bridge opened in 1998. The Harlow Bridge cost $900 million."


def test_is_this_true_checks_the_statement_above(either):
    slack = either.slack
    rumour = slack.say(RUMOUR, channel=slack.add_channel(), user=COLLEAGUE)
    slack.say("no way!", thread=rumour)
    answer = either.answer(slack.mention("is this true?", thread=rumour))
    assert "opened in 1998" in answer.readable and "$900 million" in answer.readable and answer.links


def test_the_shortcut_checks_a_public_message_at_once(office, slack, channel):
    rumour = slack.say(RUMOUR, channel=channel, user=COLLEAGUE)
    slack.wait_for_acks()
    slack.fail("conversations.info", 503)
    slack.shortcut(rumour, "fact_check")
    assert "$420 million" in office.answer(rumour).readable


def test_nothing_private_is_searched_before_it_is_confirmed(office, slack):
    secret = "The Harlow Bridge opened in 1998. Nimbrel will buy Paylo in March."
    rumour = slack.say(secret, channel=slack.add_channel(private=True), user=COLLEAGUE)
    searched = len(office.web.queries)
    proposal = office.command("Is this true?", thread=rumour)
    assert "Nimbrel" in proposal.readable
    slack.click(proposal, "Check them", user=COLLEAGUE)
    slack.wait_for_reply(proposal, "Only the person who asked")
    assert len(office.web.queries) == searched

    slack.click(proposal, "Edit")
    dialog = slack.wait_for(slack.modal)
    slack.wait_for_acks(slack.submit(dialog, {"claims": "x" * 400}))
    assert "up to 300 characters" in dialog.errors["claims"]
    slack.submit(dialog, {"claims": "1. The Harlow Bridge opened in 1998.\r\n"})
    assert "Nimbrel" not in office.answer(rumour).readable
    assert "Nimbrel" not in str(office.web.queries)
    slack.wait_for(lambda: not proposal.action_ids)


def test_a_cancelled_check_leaves_nothing(office, slack):
    proposal = slack.wait_for_reply(slack.dm("is this true?", files={"a.txt": b"Orvane will close its Leeds office."}))
    assert "Orvane will close" in proposal.readable
    slack.click(proposal, "Cancel")
    slack.wait_for(lambda: "Cancelled" in proposal.readable)
    office.settle()
    assert not office.stores("Orvane") and "Orvane" not in str(office.web.queries)


def test_where_the_bot_cannot_post_the_check_moves_to_a_dm(office, slack):
    rumour = slack.say(RUMOUR, channel=slack.add_channel(private=True, with_bot=False), user=COLLEAGUE)
    slack.shortcut(rumour, "fact_check")
    proposal = slack.wait_for_reply(slack.dm_channel(ASKER), "$900 million")
    slack.click(proposal, "Check them")
    assert "Refuted" in office.answer(proposal).readable


def test_an_apps_post_or_an_email_can_be_checked(office, slack):
    claim, private = "The Harlow Bridge opened in 2004 after six years of work.", slack.add_channel(private=True)
    email = slack.add_file("Bridge news", b"<p>", "text/html", mode="email", plain_text=claim)
    for extra in (
        {"text": "New story", "blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": claim}}]},
        {"attachments": [{"title": "New story", "fields": [{"title": "Summary", "value": claim}]}]},
        {"files": [email.as_json()]},
    ):
        post = slack.say("", channel=private, extra={"user": None, "bot_id": "B1", **extra})
        assert f"1. {claim}\n[Check them]" in office.command("is this true?", thread=post).readable
    slack.shortcut(post, "fact_check")
    slack.wait_for(lambda: sum("[Check them]" in reply.readable for reply in slack.replies(post)) == 2)


def test_with_nothing_to_check_it_says_how(office, slack, channel):
    assert "Which message" in office.command("is this true?", channel=channel).readable
    slack.shortcut(slack.say("thanks!", channel=channel), "fact_check")
    slack.wait_for_reply(channel, "no statement of fact")
