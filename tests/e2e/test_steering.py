from standins.model_player import answer, call
from standins.slack import ADMIN, COLLEAGUE
from tests.e2e.office import QUEUED, WHEN, is_progress

STOPPED = "Stopped before I had"


def test_the_stop_button_is_the_askers(office, slack, channel):
    with office.held_question(channel) as question:
        progress = slack.wait_for_reply(question, is_progress)
        slack.click(progress, "Stop", user=COLLEAGUE)
        assert slack.wait_for_reply(question, "Only the person who asked").only_for == COLLEAGUE
        slack.click(progress, "Stop")
        slack.wait_for_reply(question, STOPPED)
        slack.wait_for(lambda: not is_progress(progress))


def test_stop_ends_the_queued_follow_up_too(office, slack, channel):
    with office.held_question(channel) as question:
        slack.wait_for_reply(slack.say("and who designed it?", thread=question), QUEUED)
        slack.say("Stop!", thread=question)
        office.settle()
    assert sum(STOPPED in reply.readable for reply in slack.replies(question)) == 2
    slack.wait_for_reply(slack.say("stop", thread=question), "nothing to stop")


def test_slash_stop_ends_only_ones_own_work(office, slack, channel):
    with office.held_question(channel) as question:
        assert "nothing to stop" in office.slash("stop", channel, user=ADMIN).readable
        slack.slash("stop", channel=channel)
        slack.wait_for_reply(question, STOPPED)


def test_a_direction_steers_and_a_question_queues(paying):
    slack = paying.slack
    paying.model.script(
        call("search", query="Harlow Bridge council", goal=WHEN),
        lambda seen: answer(("The Harlow Bridge opened in 1998.", seen.holding("mayor opened"))),
    )
    with paying.held_question(slack.add_channel()) as question:
        slack.wait_for_reply(slack.say("only council sources", thread=question), "Got it")
        slack.wait_for_reply(slack.say("and how much did it cost?", thread=question), QUEUED)
    paying.settle()
    first, second = paying.answers(question)
    assert "1998" in first.readable and "$420" in second.readable
    assert "only council sources" in str(paying.model.requests)


def test_a_dm_steers_from_outside_the_thread_but_a_new_topic_does_not(office, slack):
    user = slack.add_user()
    with office.held_question(slack.dm_channel(user), user=user) as question:
        slack.wait_for_reply(slack.dm("only council sources", user=user), "Got it")
        slack.wait_for_reply(slack.mention("Harlow Bridge architect", thread=question, user=user), QUEUED)
        slack.say("never mind", thread=question, user=user)
        office.settle()


def test_an_edit_replaces_the_question_until_it_is_answered(office, slack, channel):
    with office.held_question(channel) as question:
        slack.edit(question, "@Footnote Who designed the Harlow Bridge?")
        assert "Okafor" in office.answer(question).readable
    slack.edit(question, f"@Footnote {WHEN}")
    assert slack.wait_for_reply(channel, "earlier wording").only_for
    office.settle()
    assert len(office.answers(question)) == 1


def test_adding_a_forgotten_mention_asks_the_question(office, slack, channel):
    question = slack.say(WHEN, channel=channel)
    slack.edit(question, f"@Footnote {WHEN}")
    office.settle()
    assert len(office.answers(question)) == 1


def test_a_deleted_question_is_dropped(office, slack, channel):
    with office.held_question(channel) as question:
        slack.wait_for_reply(question, is_progress)
        slack.delete(question)
        slack.wait_for_reply(question, "deleted, so I stopped")
    office.settle()
    assert not office.answers(question)
    assert not office.rows("select 1 from runs where channel = ?", channel)


def test_the_reply_to_a_clarifying_question_needs_no_mention_even_in_a_discussion(paying):
    slack = paying.slack
    root = slack.say("Planning the route for May.", channel=slack.add_channel(), user=COLLEAGUE)
    paying.model.script(call("answer", status="clarify", remark="Which bridge do you mean?"))
    slack.wait_for_reply(slack.mention("quick: when did the bridge open?", thread=root), "Which bridge")
    assert "Harlow" in paying.answer(slack.say("the Harlow Bridge", thread=root)).readable
    assert "when did the bridge open?" in paying.model.research_requests[-1].text
    assert len(paying.rows("select 1 from runs where thread_ts = ? and question like '%\"quick\"%'", root.ts)) == 2


def test_an_edit_of_the_depth_alone_counts(office, slack, channel):
    with office.held_question(channel) as question:
        slack.edit(question, question.text.replace(WHEN, f"quick: {WHEN}"))
        slack.wait_for(
            lambda: office.rows("select 1 from runs where channel = ? and question like '%\"quick\"%'", channel)
        )
    office.settle()
