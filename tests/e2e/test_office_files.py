from standins.office_files import excel_of, word_of
from standins.slack import COLLEAGUE

CONTRACT = "The Quillon contract runs for 27 months and is worth $86,000 in all."
HOW_LONG = "How long does the Quillon contract run?"


def test_an_attached_workbook_and_a_document_earlier_in_the_thread(office, slack, channel):
    sheet = [["Plan", "Price"], ["Quillon Basic", (1250, '"$"#,##0')], ["Quillon Pro", (4800, '"$"#,##0')]]
    attached = {"prices.xlsx": excel_of(Prices=sheet)}
    asked = slack.mention("What is the price of Quillon Pro?", channel=channel, files=attached)
    root = slack.say("The draft", channel=channel, user=COLLEAGUE, files={"deal.docx": word_of(CONTRACT)})
    slack.mention(HOW_LONG, thread=root)
    assert "$4,800" in office.answer(asked).readable
    assert "27 months" in office.answer(root).readable


def test_a_linked_canvas_is_read_unless_it_is_private(office, slack, channel):
    markup = f'<div class="quip-canvas-content"><h1>Deal</h1><p class="line">{CONTRACT}</p></div>'.encode()

    def ask(**access):
        canvas = slack.add_file("Deal", markup, "application/vnd.slack-docs", mode="quip", **access)
        return slack.mention(f"{HOW_LONG} https://home.slack.com/docs/T0HOME/{canvas.id}", channel=channel)

    assert "27 months" in office.answer(ask(org_or_workspace_access="read")).readable
    private = ask(org_or_workspace_access="none")
    slack.wait_for_reply(private, "I could not read a linked Slack file")
    assert "27 months" not in office.answer(private).readable
    assert "slack.com" not in str(office.web.seen)
