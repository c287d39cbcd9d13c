from hypothesis import given
from hypothesis import strategies as st

from agent.failure import Failure
from agent.sources.rate_limits import Cooldown, Rate, RateLimit


@given(st.lists(st.integers(0, 12), max_size=40))
def test_no_window_holds_more_requests_than_its_rule(gaps):
    now, sent, rates = 0, [], (Rate(2, 3), Rate(5, 30))
    limit = RateLimit(rates, lambda: now)
    for gap in gaps:
        now += gap
        sent.append(now + limit.book())
    for requests, seconds in rates:
        assert all(later - earlier >= seconds for earlier, later in zip(sent, sent[requests:], strict=False))


def test_cooldowns_double_obey_the_service_and_start_over_after_a_success():
    now, failure = 0, Failure(kind="blocked", detail="429")
    cooldown = Cooldown(lambda: now)

    def length(asked=None):
        nonlocal now
        start = now
        cooldown.begin(failure, asked)
        cooldown.begin(failure)
        while cooldown.cause:
            now += 1
        return now - start

    assert [length(), length(), length(5), length(10**9)] == [30, 60, 5, 3600]
    cooldown.end()
    assert length() == 30
