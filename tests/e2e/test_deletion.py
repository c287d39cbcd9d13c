"""What is deleted cannot be found by a byte search of the data folder, which also holds the log."""

import sqlite3
from contextlib import closing

from tests.e2e.office import MAY_I, WIKI, open_office

MEMO = "The {0} depot is managed by Ilse {1}. The {0} depot employs 214 people."


def add_bridge(office, name):
    text = f"The {name} Bridge opened in 1961.\nThe {name} Bridge cost $35 million to build."
    office.web.add_article(f"http://spans.example/{name.lower()}", f"The {name} Bridge", text)


def test_forget_reaches_files_internal_pages_tokens_and_the_page_cache(either):
    slack, url = either.slack, f"http://{WIKI}/depots?token=tok77kestrel"
    either.web.add(url, "<title>Depots</title><article><p>The Ulverne depot closes on 9 May 2031.</p></article>")
    add_bridge(either, "Marrowby")
    files = {"staff.txt": MEMO.format("Ulverne", "Zabrinsky").encode()}
    question = slack.mention(f"When does the Ulverne depot close? {url}", channel=slack.add_channel(), files=files)
    assert "2031" in either.answer(question).readable
    assert "Zabrinsky" in either.answer(slack.say("who is the depot managed by?", thread=question)).readable
    either.answer(slack.say("when did the Marrowby Bridge open? http://spans.example/marrowby", thread=question))
    words = ("Ulverne", "Zabrinsky", "tok77kestrel", "Marrowby")
    assert all(either.bot.files_holding(word) for word in words)
    assert not any(word in either.bot.log for word in words)

    slack.wait_for_reply(slack.mention("forget", thread=question), "Forgotten")
    either.wait_until_erased(*words)


def test_what_a_file_said_beside_the_answer_is_gone_when_the_run_ends(office, slack, channel):
    filler = "\n\n".join(f"Shelf {n} of the Tarn depot holds boxes of paper clips." for n in range(200))
    memo = f"{MEMO.format('Tarn', 'Brandt')}\n\n{filler}\n\n# Safe\n\n{'Nothing else is new. ' * 40}Quillfeather."
    office.answer(slack.mention("Who manages the Tarn depot?", channel=channel, files={"memo.txt": memo.encode()}))
    office.wait_until_erased("Quillfeather")


def test_a_deleted_question_takes_its_words_out_of_follow_ups_and_ends_its_watch(office, slack, channel):
    add_bridge(office, "Corriven")
    question = slack.mention("When did the Corriven Bridge open, for project Ptarmigan?", channel=channel)
    slack.click(office.answer(question), "Watch this answer")
    slack.wait_for_reply(question, "only if a fact changes")
    office.answer(slack.say("and how much did it cost?", thread=question))
    assert office.bot.files_holding("Ptarmigan")
    slack.delete(question)
    office.wait_until_erased("Ptarmigan")
    assert "No watches" in office.command("watch list", channel=channel).readable


def test_what_clicks_made_of_a_deleted_questions_words_goes_too(office, slack, channel):
    files = {"memo.txt": MEMO.format("Tarn", "Gannetson").encode()}
    question = slack.mention("Who manages the Tarn depot?", channel=channel, files=files)
    slack.shortcut(office.answer(question), "fact_check")
    proposal = slack.wait_for_reply(question, "OK to search")
    assert "Gannetson" in proposal.readable and "confidence" not in proposal.readable
    slack.click(proposal, "Check them")
    office.answer(proposal)
    slack.delete(question)

    opening = office.slash("Who founded Wrenhallow Robotics?", channel)
    office.answer(opening)
    follow_up = office.answer(slack.say("and when was it founded?", thread=opening))
    slack.click(follow_up, "Watch this answer")
    slack.click(follow_up, "Dig deeper")
    office.answer(follow_up)
    slack.delete(opening)
    office.wait_until_erased("Gannetson", "Wrenhallow")


def test_a_deleted_direction_and_a_forgotten_proposal_go(office, slack, channel):
    with office.held_question(channel) as question:
        direction = slack.say("only sources like Kittiwake", thread=question)
        slack.wait_for_reply(direction, "Got it")
    office.answer(question)
    slack.delete(direction)

    user, elsewhere = slack.add_user(), slack.add_channel(private=True, with_bot=False)
    slack.shortcut(slack.say("Dunlinor will close its Leeds office.", channel=elsewhere), "fact_check", user=user)
    proposal = slack.wait_for_reply(slack.dm_channel(user), "Dunlinor")
    office.settle()
    slack.dm("forget", user=user, thread=proposal)
    office.wait_until_erased("Kittiwake", "Dunlinor")


def test_a_held_search_goes_with_its_question(office, slack):
    root = slack.say("We are buying Nethercott Robotics next month", channel=slack.add_channel(private=True))
    question = slack.mention("who founded it?", thread=root)
    slack.click(slack.wait_for_reply(question, MAY_I), "Search")
    office.answer(question)
    slack.delete(question)
    office.wait_until_erased("Nethercott")


def test_retention_takes_old_runs_and_a_watched_answers_files(tmp_path):
    with open_office(tmp_path) as office:
        slack = office.slack
        add_bridge(office, "Corriven")
        office.answer(slack.mention("Who runs the Pellucid lighthouse?"))
        files = {"notes.txt": b"The Corriven Bridge opened in 1961, says our surveyor Ottoline."}
        question = slack.mention("When did the Corriven Bridge open? http://spans.example/corriven", files=files)
        slack.click(office.answer(question), "Watch this answer")
        slack.wait_for_reply(question, "only if a fact changes")
        office.settle()
        office.bot.stop()
        assert office.bot.files_holding("Ottoline") and office.bot.files_holding("Pellucid")
        with closing(sqlite3.connect(tmp_path / "footnote.db")) as database, database:
            database.execute("update runs set finished_at = finished_at - 366 * 86400")
            database.execute("update watches set plan = json_set(plan, '$.answered_at', '2020-01-01T00:00:00Z')")
        office.bot.start()
        office.wait_until_erased("Ottoline", "Pellucid")
        assert "Corriven" in office.command("watch list").readable
        slack.delete(question)
        office.wait_until_erased("Corriven")
