"""Plain words in threads."""

import pytest

from standins.model import Error
from standins.model_player import answer, call, reading
from standins.slack import ADMIN, BOT, COLLEAGUE
from tests.e2e.office import WHEN

COMPARE = "compare Paylo and Wagewise on price and SSO"


def asked(office, text, channel):
    question = office.slack.mention(text, channel=channel)
    office.answer(question)
    office.settle()
    return question


def reply_to(office, text, thread, **who):
    said = office.slack.say(text, thread=thread, **who)
    office.settle()
    return [message for message in office.slack.replies(thread) if float(message.ts) > float(said.ts)]


def test_a_thread_is_challenged_retold_and_exported_while_talk_is_left_alone(office, slack, channel):
    question = asked(office, WHEN, channel)
    looked = reply_to(office, "that's wrong, it was 1999", question)[-1].readable
    assert "stand by my answer" in looked and "1998" in looked and "“1999”" in looked
    searches = len(office.web.queries)
    assert reply_to(office, "lunch at noon", question) == [] and not office.stores("lunch at noon")
    assert "1998" in reply_to(office, "shorter pls, 3 bullets", question)[-1].readable
    assert "What this thread has found" in reply_to(office, "recap this thread", question)[-1].readable
    assert reply_to(office, "export this as csv", question)[-1].files[0].name.endswith(".csv")
    assert len(office.web.queries) == searches


def test_a_comparison_grows_shrinks_and_is_watched(office, slack, channel):
    question = asked(office, COMPARE, channel)
    assert "around the clock" in reply_to(office, "also compare support", question)[-1].readable
    assert "$15" in reply_to(office, "add Salarix", question)[-1].readable
    assert "Wagewise" not in reply_to(office, "drop wagewise from the table", question)[-1].readable
    offer = reply_to(office, "let me know if any of them change their prices", question)[-1]
    assert "Only these columns: price" in offer.readable and not office.rows(
        "select 1 from watches where channel = ?", channel
    )
    assert "as watch 1" in office.after(channel, lambda: slack.click(offer, "Create the watch")).readable
    assert "paused" in reply_to(office, "watch pause 1", question)[-1].readable


def test_watches_are_managed_in_plain_words_and_deleted_only_on_a_yes(office, slack, channel):
    def state():
        return office.rows("select state from watches where channel = ? and state != 'deleted'", channel)

    offer = office.command("keep an eye on payroll startups every friday", channel=channel)
    assert "payroll startups" in offer.readable and "every Friday" in offer.readable and not state()
    office.after(channel, lambda: slack.click(offer, "Create the watch"))
    office.command("stop the payroll startups digest", channel=channel)
    assert state() == [("paused",)]
    doubt = office.command("delete the payroll startups watch for good", channel=channel)
    assert "watch delete 1" in doubt.readable and state()
    office.after(channel, lambda: slack.click(doubt, "Yes", user=COLLEAGUE))
    assert state(), "only its writer can confirm a request"
    office.after(channel, lambda: slack.click(doubt, "Yes"))
    assert not state()


def test_a_setting_in_plain_words_is_confirmed(office, slack, channel):
    doubt = office.command("never cite span-weekly.example in this channel", channel=channel)
    assert "block=+span-weekly.example" in doubt.readable
    assert "span-weekly" not in office.command("limits", channel=channel).readable
    assert "span-weekly.example" in office.after(channel, lambda: slack.click(doubt, "Yes")).readable


@pytest.mark.parametrize(("remark", "then"), [("you left out what it cost", "$420"), ("useless answer", "kept that")])
def test_what_is_said_after_a_thumbs_down_is_kept_until_it_is_deleted(office, slack, channel, remark, then):
    question = asked(office, WHEN, channel)
    office.after(channel, lambda: slack.click(office.answer(question), "👎", user=COLLEAGUE))
    said = slack.say(remark, thread=question, user=COLLEAGUE)
    slack.wait_for_reply(said, then)
    assert remark in office.slash("admin", channel, user=ADMIN).readable
    slack.delete(said)
    office.settle()
    assert not office.rows("select 1 from votes where remark = ?", remark)


def test_a_colleague_steers_but_a_guest_does_not(office, slack, channel):
    with office.held_question(channel) as question:
        slack.wait_for_reply(slack.say("only use council sources", thread=question, user=COLLEAGUE), "Got it")
        guest = slack.add_user(guest=True)
        slack.wait_for_reply(slack.say("only use french sources", thread=question, user=guest), "A guest cannot")
    office.settle()
    assert office.searches_with("council") or "council" in office.answer(question).readable
    assert not office.searches_with("french")


def test_a_group_dm_is_answered_on_a_mention_and_then_followed(office, slack):
    group = slack.add_group_dm()
    slack.say("anyone know when the Harlow Bridge opened?", channel=group)
    question = asked(office, WHEN, group)
    assert "$420" in reply_to(office, "and how much did it cost?", question)[-1].readable
    assert len(office.rows("select 1 from runs where channel = ?", group)) == 2


def test_the_model_reads_what_is_addressed_to_footnote_and_nothing_else(paying):
    slack, model = paying.slack, paying.model
    channel = slack.add_channel()
    question = asked(paying, WHEN, channel)
    reply_to(paying, "ok gonna grab a flat white", question)
    assert "flat white" not in str(model.requests)
    model.script(
        reading("watch.figure", "the Harlow Bridge toll", "every Friday, tell me if it rises above $5"), intent=True
    )
    offer = paying.command("geef een seintje als de tol boven de vijf dollar komt, elke vrijdag", thread=question)
    assert all(words in offer.readable for words in ("Harlow Bridge toll", "every Friday", "above $5"))
    assert "1998" in model.requests[-1].text, "it is shown the thread's answer"
    model.script(Error(400, "invalid_request_error"), intent=True)
    assert paying.command("export this as csv", thread=question).files, "the classifier stands in"


def test_a_model_must_look_again_when_challenged_and_may_not_search_for_a_rewrite(paying):
    slack, model = paying.slack, paying.model
    question = asked(paying, WHEN, slack.add_channel())

    def opened(seen, **more):
        return answer(("The Harlow Bridge opened in 1998.", seen.holding("1998")), **more)

    model.script(
        call("answer", status="answered", earlier_answer="stands"),
        call("search", query="Harlow Bridge opening year", goal=WHEN),
        lambda seen: opened(seen, earlier_answer="stands"),
    )
    assert "stand by my answer" in reply_to(paying, "are you sure?", question)[-1].readable
    assert "Look again first" in model.research_requests[-1].text
    searches = len(paying.web.queries)
    model.script(call("search", query="Harlow Bridge email", goal="an email"), opened)
    assert "1998" in reply_to(paying, "make it shorter pls", question)[-1].readable
    assert len(paying.web.queries) == searches


def test_what_is_said_to_a_colleague_is_not_searched_for(office, slack, channel):
    question = asked(office, WHEN, channel)
    office.after(channel, lambda: slack.click(office.answer(question), "👎", user=COLLEAGUE))
    slack.say("when does the Zorblat deal close?", thread=question, user=COLLEAGUE)
    slack.say("Our Zorblat bid for the Harlow Bridge tolls is $77 million.", thread=question, user=COLLEAGUE)
    for text in ("is that true?", "quick question, did Priya sign the Zorblat contract yet?"):
        assert not any(reply.user == BOT and not reply.only_for for reply in reply_to(office, text, question))
    assert not office.searches_with("Zorblat") and not office.rows("select 1 from votes where remark like '%Zorblat%'")
