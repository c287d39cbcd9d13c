import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.intent.syntax import fact_check_material
from bot.slack.parsing.commands import Command, mistyped_command, parse_command
from bot.slack.parsing.markup import mentions, mentions_others, plain_text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("", "help"),
        ("Help!", "help"),
        ("`limits`", "limits"),
        ("  LIMITS ", "limits"),
        ("limits block", "limits"),
        ("limits history", "changes"),
        ("usage?", "usage"),
        ("usage all", "admin"),
        ("Stop.", "stop"),
        ("please stop", "stop"),
        ("*stop*", "stop"),
        ("ok, stop", "stop"),
        ("Stop! wrong question", "stop"),
        ("never mind", "stop"),
        ("help limits", "help"),
        ("forget this thread", "forget"),
        ("keep going", "continue"),
        ("Dig deeper", "deeper"),
    ],
)
def test_commands_as_people_type_them(text, name):
    assert parse_command(text) == Command(name)


@pytest.mark.parametrize(
    "text",
    [
        "limits of CRISPR?",
        "stop signs in Japan",
        "help me find a CRM",
        "usage of semicolons",
        "forget-me-not flowering season",
        "limits of f when x=3?",
        "limits time travel",
        "limit cycles=periodic orbits?",
        "Stop, drop and roll: who invented it?",
        "limits search 2 engines can index?",
        "admin panels compared",
        "cancel culture origins",
    ],
)
def test_a_question_may_start_with_a_command_word(text):
    assert parse_command(text) is None


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("limits searches=3 steps=6", {"searches": "3", "steps": "6"}),
        ("Limits Searches = 3,\nsteps: 6.", {"searches": "3", "steps": "6"}),
        ("limits\u00a0searches＝3", {"searches": "3"}),
        ("set limits searches 3 and steps to 4", {"searches": "3", "steps": "4"}),
        ("limits context=“we sell x, cost=low” time=2 min", {"context": "we sell x, cost=low", "time": "2 min"}),
        ("limits context=we're in time tracking depth=deep", {"context": "we're in time tracking", "depth": "deep"}),
        ("limits block=a.com, b.com prefer=c.org", {"block": "a.com, b.com", "prefer": "c.org"}),
        ("limits searches= steps=2", {"searches": "", "steps": "2"}),
        ("limits serches=3", {"serches": "3"}),
    ],
)
def test_assignments(text, typed):
    assert parse_command(text) == Command("limits", typed)


@pytest.mark.parametrize(
    ("text", "meant"), [("usgae", "usage"), ("limts steps=3", "limits"), ("stops on line 4", None), ("CRISPR", None)]
)
def test_slips(text, meant):
    assert mistyped_command(text) == meant


@given(st.text(alphabet='ab =:,"“”\n3-', max_size=40))
def test_any_assignment_text_gives_a_command(rest):
    assert parse_command(f"limits steps={rest}").name == "limits"


@given(
    st.dictionaries(
        st.sampled_from(["steps", "time", "cost", "block"]), st.sampled_from(["3", "2 min", "a.com, b.org"])
    ),
    st.sampled_from(["{}={}", "{} = {}", "{}: {}", "{}=“{}”"]),
    st.sampled_from([" ", ", ", ";\n", ",,, ", " and "]),
)
def test_assignments_are_read_as_they_were_written(typed, form, joint):
    assert parse_command("limits " + joint.join(form.format(*pair) for pair in typed.items())) == Command(
        "limits", typed
    )


def test_more_assignments_than_can_be_meant_are_not_dropped():
    assert any("cost=2" in name for name in parse_command("limits " + "steps=1 " * 40 + "cost=2").assignments)


@pytest.mark.parametrize(
    ("text", "material"),
    [
        ("Is this true?", ""),
        ("is this true? The bridge opened in 1932.", "The bridge opened in 1932."),
        ("fact check: The bridge opened in 1932.", "The bridge opened in 1932."),
        ("is it true that the bridge opened in 1932?", None),
        ("fact checking sites in Germany", None),
    ],
)
def test_fact_check_requests(text, material):
    assert fact_check_material(text) == material


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("<@UBOT>: is 3 &lt; 4 &amp;&amp; true?", "is 3 < 4 && true?"),
        ("&lt;@UBOT&gt; &amp;lt;", "<@UBOT> &lt;"),
        ("<@UBOT|footnote> read <https://a.example/x?a=1&amp;b=2>", "read https://a.example/x?a=1&b=2"),
        ("see <https://a.example/p|their prices>", "see their prices https://a.example/p"),
        ("compare <http://Monday.com|Monday.com> and Asana", "compare Monday.com and Asana"),
        ("<http://a.example/pricing|a.example/pricing>", "http://a.example/pricing"),
        ("<!here> ask <@U2> in <#C1|sales>\r\n\r\nnow", "@here ask @someone in #sales\nnow"),
    ],
)
def test_plain_text(markup, plain):
    assert plain_text(markup, "UBOT") == plain


def test_mentions():
    assert mentions("hi <@UBOT>", "UBOT")
    assert not mentions("hi <@UBOT2> &lt;@UBOT&gt;", "UBOT")
    assert mentions_others("<!channel> look", "UBOT")
    assert not mentions_others("<@UBOT> look", "UBOT")
