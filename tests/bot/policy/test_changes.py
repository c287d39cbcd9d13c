import pytest

from agent.request import DEEP_LIMITS
from bot.policy.changes import SETTINGS, check_changes, display
from bot.policy.channels import policy_from
from bot.policy.options import PolicyOptions

OPTIONS = PolicyOptions()
NOW = policy_from(OPTIONS, {"searches": 5, "blocked_domains": ["spam.example"]})


@pytest.mark.parametrize(
    ("name", "text", "changes"),
    [
        ("searches", " ３ ", {"searches": 3}),
        ("searches", "default", {"searches": None}),
        ("steps", "default", {"steps": None}),
        ("searches", "5", {}),
        ("time", "2 min", {"seconds": 120}),
        ("time", "90s", {"seconds": 90}),
        ("cost", "$0.25", {"cost_usd": 0.25}),
        ("cost", "0,25 USD", {"cost_usd": 0.25}),
        ("cost", "25 cents", {"cost_usd": 0.25}),
        ("daily", "0", {"daily_usd": 0}),
        ("depth", "Deep", {"depth": "deep"}),
        ("prefer", "https://www.Gov.uk/x, who.int", {"preferred_domains": ["gov.uk", "who.int"]}),
        ("block", "+b.example", {"blocked_domains": ["spam.example", "b.example"]}),
        ("block", "-spam.example", {"blocked_domains": []}),
        ("context", "We sell  payroll\nsoftware", {"context": "We sell payroll software"}),
    ],
)
def test_values_as_people_type_them(name, text, changes):
    result = check_changes({name: text}, NOW, OPTIONS, is_admin=True)
    assert (result.changes, result.problems) == (changes, {})


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        *[("searches", bad, "from 1 to 40") for bad in ("0", "41", "-1", "2.5", "many", "", "1e1", "9" * 5000)],
        ("cost", "nan", "from $0.00 to $5.00"),
        ("cost", "€1", "US dollars"),
        ("daily", "1,000", "thousands or decimals"),
        ("time", "1 hour", "from 10 s to 15 min"),
        ("depth", "huge", "quick, standard or deep"),
        ("block", "reddit", "such as example.com"),
        ("block", "http://[", "such as example.com"),
        ("context", "x" * 501, "up to 500"),
        ("serches", "3", "There are: searches, steps"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_value_is_explained_and_changes_nothing(name, text, told):
    result = check_changes({"steps": "2", name: text}, NOW, OPTIONS, is_admin=True)
    assert told in result.problems[name]
    assert result.changes == {}


@pytest.mark.parametrize("typed", [{"searches": "6"}, {"searches": "default"}, {"block": "none"}, {"daily": "6"}])
def test_only_admins_loosen(typed):
    assert "Only an admin" in next(iter(check_changes(typed, NOW, OPTIONS, is_admin=False).problems.values()))
    assert check_changes(typed, NOW, OPTIONS, is_admin=True).changes


def test_anyone_tightens():
    result = check_changes({"searches": "4", "block": "+b.example"}, NOW, OPTIONS, is_admin=False)
    assert set(result.changes) == {"searches", "blocked_domains"}


def test_a_lowered_ceiling_binds_stored_values_and_defaults():
    policy = policy_from(PolicyOptions(ceiling_searches=4, ceiling_steps=2), {"searches": 30})
    assert (policy.searches, policy.steps) == (4, 2)


def test_what_is_shown_can_be_typed_back():
    result = check_changes({s.name: display(s, getattr(NOW, s.field)) for s in SETTINGS}, NOW, OPTIONS, is_admin=False)
    # Once they are set, the usual limits bind deep research too.
    assert (result.changes, result.problems) == ({"steps": 8, "seconds": 180, "cost_usd": 0.5}, {})


def test_deep_research_has_its_own_defaults_within_the_channels_limits_and_the_ceilings():
    policy = policy_from(PolicyOptions(ceiling_cost_usd=1), {"searches": 5, "seconds": 800})
    limits = policy.request("?", "deep").limits
    assert limits.model_dump(exclude_unset=True) == {"searches": 5, "steps": 16, "seconds": 800, "cost_usd": 1}
    assert (policy.request("?").limits.steps, policy.request("?").limits.cost_usd) == (8, 0.5)
    assert policy_from(OPTIONS, {"depth": "deep"}).request("?").limits == DEEP_LIMITS


@pytest.mark.parametrize("stored", [12, 20])
def test_a_member_cannot_raise_a_limit_of_deep_research_by_resetting_it(stored):
    now = policy_from(OPTIONS, {"searches": stored})
    [problem] = check_changes({"searches": "default"}, now, OPTIONS, is_admin=False).problems.values()
    assert f"above {stored} for deep research" in problem
    assert not check_changes({"steps": "default"}, now, OPTIONS, is_admin=False).problems
    assert check_changes({"steps": "12"}, now, OPTIONS, is_admin=False).problems


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("-who.int", ""),
        ("data.gov.uk", ""),
        ("+bbc.com", "Only an admin can add bbc.com"),
        ("-gov.uk -who.int", "Only an admin can open"),
        ("any", "Only an admin can open"),
        ("default", "Only an admin can open"),
        ("-blog.gov.uk", "use block=+blog.gov.uk"),
    ],
)
def test_anyone_narrows_the_sites_that_a_channel_is_held_to(typed, problem):
    changes = check_changes({"only": "gov.uk, who.int"}, NOW, OPTIONS, is_admin=False).changes
    held = policy_from(OPTIONS, changes)
    assert held.request("?").only_domains == ["gov.uk", "who.int"]
    result = check_changes({"only": typed}, held, OPTIONS, is_admin=False)
    assert problem in result.problems["only"] if problem else result.changes
