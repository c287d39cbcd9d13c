import pytest

from agent.evidence.denials import are_opposites, denial_of, is_hearsay


@pytest.mark.parametrize(
    ("claim", "text", "is_denied"),
    [
        ("Voxa sells data.", "Voxa denied that it sells data.", True),
        ("Voxa sells data.", "Reports that Voxa sells data are untrue.", True),
        ("Voxa sells data.", "A post claimed that Voxa sells data. Many asked. The claim is false.", True),
        ("Voxa was sued in 2024.", "Voxa was sued in 2024 and denied wrongdoing.", False),
        ("Voxa was sued in 2024.", "Voxa was sued in 2024. The company denied that it broke the law.", False),
        ("Buckets are private by default.", "Buckets are private by default, and public access is denied.", False),
        ("Debug is off by default.", "Debug is off by default. If it is false, nothing is logged.", False),
    ],
)
def test_only_a_denial_of_the_claim_itself_counts(claim, text, is_denied):
    assert bool(denial_of(claim, text)) == is_denied


def test_a_rumour_is_hearsay_and_a_virus_is_not():
    assert is_hearsay("Voxa sells data.", "A viral post says that Voxa sells data.")
    assert not is_hearsay("Flu is an infection.", "Flu is a viral infection of the lungs.")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("The Team plan includes SSO.", "The Team plan doesn’t include SSO.", True),
        ("The Team plan includes SSO.", "The Team plan no longer includes SSO.", True),
        ("Guests can export boards.", "Guests cannot export boards.", True),
        ("There is a setup fee.", "There is no setup fee.", True),
        ("Guests can't export boards.", "Guests cannot export boards.", False),
        ("The Team plan includes SSO.", "The Free plan does not include SSO.", False),
        ("Up to 5 seats are free.", "No more than 5 seats are free.", False),
        ("It is only for teams.", "It is not only for teams.", False),
        ("It ranks 1 in sales.", "It ranks No. 1 in sales.", False),
    ],
)
def test_the_same_words_with_and_without_a_not(one, other, expected):
    assert are_opposites(one, other) == are_opposites(other, one) == expected
