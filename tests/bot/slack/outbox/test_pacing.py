from hypothesis import given
from hypothesis import strategies as st

from bot.slack.outbox.pacing import CHANNEL_POSTS, METHODS, after_refusal, plan_turn
from storage.outbox import ItemSummary, OutboxItem, Priority

NOW = 1000.0


def item(key, priority=Priority.ANSWER, channel="C1", thread=None, ts=None, status="pending", final=True, wait=0):
    return ItemSummary(key, "post", channel, thread or key, ts, priority, status, final, None, NOW + wait)


def test_answers_go_before_older_progress():
    unsent = [item(f"p{n}", Priority.PROGRESS, final=False) for n in range(20)] + [item("answer")]
    assert plan_turn(unsent, {}, NOW, room=16).keys[0] == "answer"


def test_an_answer_that_comes_after_much_progress_waits_a_second_at_most():
    progress = [item(f"p{n}", Priority.PROGRESS, final=False) for n in range(20)]
    rate_states = plan_turn(progress, {}, NOW, room=16).rate_states
    assert plan_turn([*progress, item("answer")], rate_states, NOW + 1, room=16).keys == ["answer"]


def test_progress_leaves_part_of_the_workspace_s_burst_to_answers():
    progress = [item(f"p{n}", Priority.PROGRESS, channel=f"C{n}", final=False) for n in range(200)]
    rate_states = plan_turn(progress, {}, NOW, room=200).rate_states
    assert plan_turn([progress[-1], item("answer", channel="D")], rate_states, NOW, room=16).keys == ["answer"]


def test_passing_updates_leave_room_for_last_ones():
    passing = [item(f"p{n}", Priority.PROGRESS, ts=str(n), final=False) for n in range(100)]
    turn = plan_turn(passing, {}, NOW, room=100)
    assert len(turn.keys) <= METHODS["update"].burst / 2
    last = item("last", Priority.PROGRESS, ts="x")
    assert plan_turn([*passing, last], turn.rate_states, NOW, room=100).keys == ["last"]


def test_a_thread_waits_for_its_earlier_post_and_other_threads_do_not():
    unsent = [item("first", thread="t", wait=5), item("second", thread="t"), item("elsewhere")]
    turn = plan_turn(unsent, {}, NOW, room=16)
    assert (turn.keys, turn.next_at) == (["elsewhere"], NOW + 5)


def test_progress_is_not_closed_before_the_answer_is_out():
    unsent = [item("done", Priority.PROGRESS, thread="t", ts="1"), item("answer", thread="t", wait=5)]
    assert plan_turn(unsent, {}, NOW, room=16).keys == []


def test_after_a_429_the_method_pauses_and_the_channel_resumes_slowly():
    rate_states = after_refusal(OutboxItem(key="a", channel="C1", content=""), {}, NOW + 3)
    unsent = [item("a"), item("b"), item("c", channel="C2")]
    assert plan_turn(unsent, rate_states, NOW + 2, room=16).keys == []
    assert plan_turn(unsent, rate_states, NOW + 3, room=16).keys == ["a", "c"]


@given(st.lists(st.tuples(st.sampled_from(["C1", "C2"]), st.sampled_from(Priority)), max_size=60))
def test_everything_is_sent_and_no_channel_passes_its_rate(specs):
    unsent = [item(str(n), priority, channel) for n, (channel, priority) in enumerate(specs)]
    now, rate_states, sent = NOW, {}, {"C1": 0, "C2": 0}
    while unsent:
        turn = plan_turn(unsent, rate_states, now, room=16)
        rate_states |= turn.rate_states
        for each in unsent:
            sent[each.channel] += each.key in turn.keys
        assert max(sent.values()) <= CHANNEL_POSTS.burst + (now - NOW) * CHANNEL_POSTS.per_second + 1e-6
        unsent = [each for each in unsent if each.key not in turn.keys]
        now = now if turn.keys else turn.next_at
        assert now < NOW + 120
