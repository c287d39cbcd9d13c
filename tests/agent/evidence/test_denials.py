import pytest

from agent.evidence.denials import denial_of, is_hearsay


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
