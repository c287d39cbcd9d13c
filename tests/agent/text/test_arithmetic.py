import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.text.arithmetic import arithmetic_in, evaluate, format_number


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("What's 17 × 23?", "391"),
        ("1,200 divided by 8", "150"),
        ("2^10=", "1024"),
        ("100 + 10%", "110"),
        ("0.1+0.2", "0.3"),
        ("12乘以12等于多少", "144"),
    ],
)
def test_sums(question, result):
    assert format_number(evaluate(arithmetic_in(question))) == result


@pytest.mark.parametrize(
    "question", ["What is 9/11?", "2026-03-10", "12/25/2026", "2024-2025", "What is 42?", "What is 5G?", "1984"]
)
def test_not_sums(question):
    assert arithmetic_in(question) is None


@pytest.mark.parametrize("expression", ["1/0", "9**9**9", "(1)(2)", "(-1)**0.5"])
def test_impossible_sums_are_refused(expression):
    with pytest.raises(ValueError):
        evaluate(expression)


@given(st.integers(1, 10**6), st.integers(1, 999), st.sampled_from(["plus", "minus", "times", "% of"]))
def test_a_sum_in_words_has_its_value(first, second, word):
    value = {"plus": first + second, "minus": first - second, "times": first * second, "% of": first / 100 * second}
    assert evaluate(arithmetic_in(f"What is {first:,} {word} {second} = ?")) == value[word]
