import pytest

from agent.intent.pairs import pair_in


@pytest.mark.parametrize(
    ("question", "first", "rule"),
    [
        ("Who is older, Ann Lee or Bo Berg?", "When was Ann Lee born?", "least"),
        ("Of Ann Lee and Bo Berg, who died last?", "When did Ann Lee die?", "most"),
        (
            "Which gives you more SMS reminders, Kerbo Plus or Vantle?",
            "How many SMS reminders does Kerbo Plus have?",
            "most",
        ),
        ("Are Kerbo and Vantle both Dutch?", "Is Kerbo Dutch?", "both"),
        ("Are Kerbo and Vantle in the same city?", "What city is Kerbo in?", "same"),
    ],
)
def test_each_of_two_things_gets_its_own_question(question, first, rule):
    pair = pair_in(question)
    assert (pair.questions[0], pair.rule) == (first, rule)


@pytest.mark.parametrize(
    "question",
    [
        "Who won the last game, Arsenal or Chelsea?",
        "Should I learn Python or Java first?",
        "Do I need a visa before visiting India or Nepal?",
        "Which is more famous, Paris or Rome?",
        "Can Docker and Podman run on the same machine?",
    ],
)
def test_other_choices_are_left_whole(question):
    assert pair_in(question) is None


@pytest.mark.parametrize("piece", [" &", ' "1'])
def test_a_name_can_be_read_in_one_way_only(piece):
    """With two ways for each word, this would never end."""
    assert pair_in("can the A" + piece * 70) is None
