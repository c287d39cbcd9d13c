"""Replies in the asker's language."""

from standins.slack import ASKER
from tests.e2e.office import WHEN


def test_a_message_is_answered_in_its_language_else_its_threads_else_the_persons(office, slack):
    tanaka = slack.add_user(locale="ja-JP")
    channel = slack.add_channel(members=(ASKER, tanaka))
    question = slack.mention("Wann wurde die Harlow Bridge eröffnet?", channel=channel, user=tanaka)
    answer = office.answer(question)
    office.settle()
    assert "Lokale Auswertung" in answer.readable and "Fertig" in slack.replies(question)[0].readable

    assert "Alle Belege (" in office.after(channel, lambda: slack.click(answer, "Alle Belege")).readable
    assert "Nutzung hier" in office.command("usage", thread=question, user=tanaka).readable
    assert "ここでの利用状況" in office.command("usage", channel=channel, user=tanaka).readable
    assert "Usage here" in office.command("usage", channel=channel).readable
    assert "最近の質問" in str(office.home(tanaka).blocks)
    assert "High confidence" in office.answer(slack.mention(WHEN, channel=channel, user=tanaka)).readable
