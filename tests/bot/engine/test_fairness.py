from bot.engine.fairness import next_runs
from storage.queue import QueueEntry


def entry(name, channel="C1", thread=None, status="queued"):
    return QueueEntry(name, channel, thread or name, status, 1, True, False, None)


def chosen(entries, room, last_served=None):
    return [each.id for each in next_runs(entries, room, last_served or {})]


def test_a_thread_runs_one_question_at_a_time_and_threads_run_together():
    entries = [entry("a1", thread="a", status="running"), entry("a2", thread="a")]
    entries += [entry("b1", thread="b"), entry("b2", thread="b"), entry("c1", thread="c")]
    assert chosen(entries, 10) == ["b1", "c1"]


def test_a_question_that_waits_for_budget_does_not_block_its_thread():
    assert chosen([entry("a1", thread="a", status="deferred"), entry("a2", thread="a")], 10) == ["a2"]


def test_the_next_free_place_goes_to_the_quiet_channel():
    flood = [entry(f"f{n}", status="running" if n < 9 else "queued") for n in range(100)]
    assert chosen([*flood, entry("quiet", "C2")], 1) == ["quiet"]


def test_channels_take_turns_when_there_are_more_of_them_than_places():
    entries = [entry("old", "C1"), entry("new", "C2")]
    assert chosen(entries, 1) == ["old"]
    assert chosen(entries, 1, {"C1": 5.0, "C2": 4.0}) == ["new"]
    assert chosen(entries, -2) == []
