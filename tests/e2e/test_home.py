from standins.slack import ADMIN
from tests.e2e.office import WHEN


def test_home_and_the_admin_view_show_private_things_to_members_only(office, slack):
    user = slack.add_user()
    public, private = slack.add_channel(), slack.add_channel(private=True, members=[user])
    assert "None yet" in office.home(user).readable
    questions = [
        slack.mention(WHEN, channel=public, user=user),
        slack.mention("Who designed the Harlow Bridge?", channel=private, user=user),
        slack.dm("How much did the Harlow Bridge cost?", user=user),
    ]
    for question in questions:
        slack.click(office.answer(question), "👎", user=user)
    office.command("limits context=merger talks", channel=private, user=user)
    office.settle()

    home = office.home(user).readable
    assert all(text in home for text in ("Get started", WHEN, "Who designed", "How much", "3 runs"))
    assert "For admins" not in home
    assert "for admins" in office.slash("admin", public, user=user).readable

    whispered = office.after(public, lambda: slack.mention("admin", channel=public, user=ADMIN))
    assert whispered.only_for == ADMIN
    for view in (office.home(ADMIN), whispered):
        assert all(text in view.readable for text in ("Spend", "Votes this month", WHEN))
        assert not any(text in view.readable for text in ("Who designed", "How much", "merger", private))

    slack.kick(private, user)
    assert "Who designed" not in office.home(user).readable


def test_the_settings_dialog_opens_from_home_for_members_only(office, slack):
    member, stranger = slack.add_user(), slack.add_user(admin=True)
    private = slack.add_channel(private=True, members=[member])
    office.command("limits context=merger talks", channel=private, user=member)
    for user in (member, stranger):
        slack.click(office.home(user), "settings_choose", value=private)
    assert "merger talks" in str(slack.wait_for(lambda: slack.modal(member)).blocks)
    assert "merger talks" not in str(slack.wait_for(lambda: slack.modal(stranger)).blocks)
    slack.submit(slack.modal(member), {"context": ""})
    slack.wait_for_reply(slack.dm_channel(member), "Standing context: none (was merger talks)")


def test_a_private_reply_that_slack_refuses_comes_as_a_dm(office, slack, channel):
    admin = slack.add_user(admin=True)
    slack.fail("chat.postEphemeral", "restricted_action")
    slack.mention("admin", channel=channel, user=admin)
    slack.wait_for_reply(slack.dm_channel(admin), "Votes this month")
