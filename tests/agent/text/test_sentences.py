import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.language import language_of
from agent.text.sentences import split_sentences
from standins.documents import AWKWARD_PIECES


def test_sentences_in_english_and_chinese():
    assert split_sentences("Dr. Li met Mr. Ng. They talked.\nA list") == [
        "Dr. Li met Mr. Ng.",
        "They talked.",
        "A list",
    ]
    assert split_sentences("大桥开通了。全长三公里！") == ["大桥开通了。", "全长三公里！"]


def test_languages_of_short_questions():
    asked = {
        "Los Angeles population": "en",
        "Who founded 小米 and when?": "en",
        "Beyoncé tour dates": "en",
        "Price per location a month": "en",
        "$10 per user per month": "en",
        "Mistral AI vs Meta AI": "en",
        "But I do keep trying.": "en",
        "Compare acme.com/e/7, e4f2 and paylo.com": "en",
        "Quanto costa per utente?": "it",
        "Was ist Figma?": "de",
        "iPhone 15的价格": "zh",
        "東京タワーの高さは？": "ja",
        "Wie hoch ist der Eiffelturm?": "de",
        "Quelle est la capitale du Pérou ?": "fr",
        "¿Quién ganó el mundial?": "es",
        "Кто выиграл?": "ru",
    }
    assert {text: language_of(text) for text in asked} == asked


@given(st.lists(st.tuples(st.sampled_from(AWKWARD_PIECES) | st.text(max_size=9), st.sampled_from([1, 40])), max_size=9))
def test_sentences_hold_all_the_text_in_order(runs):
    text = "".join(piece * times for piece, times in runs)
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("sentence", ["Dr. Li paid $3.50 for gate {}. ", "第{}号闸门已经关闭。"])
def test_a_long_line_is_split_as_a_short_one_is(sentence):
    sentences = [sentence.format(n) for n in range(1000)]
    assert split_sentences("".join(sentences)) == [sentence.strip() for sentence in sentences]


def test_a_sentence_longer_than_a_window_stays_whole():
    long = "It was " + "seen by Dr. Li and " * 600 + "others."
    assert split_sentences(f"It shut. {long} It opened.") == ["It shut.", long, "It opened."]
