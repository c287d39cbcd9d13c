"""The team's library, which is closed until an admin opens it to a channel."""

from bot.engine.answering import Prepared
from standins.slack import ADMIN, ASKER

ASKED = "What is the price of Salarix?"
CARD = "# Salarix\n\nThe price of Salarix is $19 per employee per month."


def test_an_admin_opens_it_and_a_new_file_is_cited_without_a_restart(either):
    slack, channel = either.slack, either.slack.add_channel()
    (either.library / "hr").mkdir(exist_ok=True)
    (either.library / "hr/depot.md").write_text("# Depot\n\nThe Tarn depot is managed by Ilse Varnholt.")
    asked = "Who manages the Tarn depot?"
    assert "Only an admin" in either.command("limits library=on", channel=channel).readable
    assert "on or off" in either.command("limits library=/etc", channel=channel, user=ADMIN).readable
    assert "Varnholt" not in either.answer(slack.mention(asked, channel=channel)).readable

    assert "guests too" in either.command("limits library on", channel=channel, user=ADMIN).readable
    answer = either.answer(slack.mention(asked, channel=channel))
    assert "Varnholt" in answer.readable and "team library: hr/depot.md" in answer.readable
    assert not any(word in str(answer.blocks) for word in ("file:", "library:/", str(either.library)))
    assert not either.stores(str(either.library))
    assert "Team library: " in either.home(ASKER).readable


def test_it_is_for_members_where_no_outsider_reads_and_closing_it_reaches_old_threads(office, slack, channel):
    (office.library / "salarix.md").write_text(CARD)
    shared, guest = slack.add_channel(shared=True), slack.add_user(guest=True)
    office.command("limits library=on", channel=channel, user=ADMIN)
    assert "is not used here" in office.slash("limits library=on", shared, user=ADMIN).readable
    for question in (slack.mention(ASKED, channel=shared), slack.mention(ASKED, channel=channel, user=guest)):
        assert "$19" not in office.answer(question).readable

    question = slack.mention(ASKED, channel=channel)
    answer = office.answer(question)
    assert "$19" in answer.readable and "$15" in answer.readable
    office.command("limits library=off", channel=channel)
    slack.click(answer, "Watch this answer")
    slack.wait_for_reply(answer, "not open to you here")
    again = office.answer(slack.mention(ASKED, thread=question))
    assert "$19" not in again.readable and "I left out the earlier answers" in again.readable


def test_a_run_that_an_earlier_release_prepared_does_not_get_it():
    assert not Prepared.model_validate_json('{"request": {"question": "Who?"}}').request.reads_library
