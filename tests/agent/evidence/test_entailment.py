import pytest

BRIDGE = "The Harwick bridge opened on 3 March 2021. It cost $24.5 million and carries a railway."


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        ("The Harwick bridge opened in March 2021.", BRIDGE, "supported"),
        ("There is a railway on the Harwick bridge.", BRIDGE, "supported"),
        ("哈威克大桥耗资2450万美元。", "The Harwick bridge cost $24.5 million.", "supported"),
        ("The Harwick bridge opened in 2019.", BRIDGE, "refuted"),
        ("The Harwick bridge carries no railway.", BRIDGE, "refuted"),
        ("Penguins live in Antarctica.", BRIDGE, "unsupported"),
        ("The Harwick bridge opened in 2021.", " ", "unsupported"),
        ("The Harwick bridge carries a railway.", "The council met to discuss parking. " * 200 + BRIDGE, "supported"),
    ],
    ids=range(8),
)
async def test_claims_are_checked(finder, claim, evidence, verdict):
    assert await finder.check(claim, evidence) == verdict


async def test_a_wrong_figure_is_never_supported(finder):
    assert await finder.check("The Harwick bridge cost $24.6 million.", BRIDGE) != "supported"
