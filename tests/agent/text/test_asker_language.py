import pytest

from agent.text.asker_language import asker_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("stimmt das?", "de"),
        ("kürzer bitte", "de"),
        ("Vergleiche Jira und Asana", "de"),
        ("merci", "fr"),
        ("plus court stp", "fr"),
        ("y en dólares?", "es"),
        ("Gracias!", "es"),
        ("東京駅 乗降客数", "ja"),
        ("Google Cloud Run API は?", "ja"),
        ("谢谢", "zh"),
        ("台灣人口", "zh"),
        ("Jira pricing", "en"),
        ("Do I still need a visa if I am only changing planes?", "en"),
        ("Who wrote “Der Mann ohne Eigenschaften”?", "en"),
        ("what does la dolce vita mean", "en"),
    ],
)
@pytest.mark.parametrize("usual", ["en", "fr", "ja"])
def test_a_message_that_shows_its_language_is_answered_in_it(text, language, usual):
    assert asker_language(text, usual) == language


@pytest.mark.parametrize("text", ["csv", "Asana", "https://example.de/das-ist-die-seite", "👍", "", "Las Vegas"])
@pytest.mark.parametrize("usual", ["en", "de", "ja"])
def test_one_that_shows_none_keeps_the_usual(text, usual):
    assert asker_language(text, usual) == usual


@pytest.mark.parametrize("text", ["Los Angeles population", "los angeles population", "des moines weather"])
def test_a_foreign_name_does_not_make_a_message_foreign(text):
    assert asker_language(text) == "en"


def test_words_that_two_languages_share_go_by_the_usual():
    assert [asker_language("y en euros?", usual) for usual in ("en", "es", "fr")] == ["es", "es", "fr"]
    assert [asker_language("日本人口", usual) for usual in ("en", "zh", "ja")] == ["zh", "zh", "ja"]
