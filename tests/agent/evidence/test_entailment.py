import pytest

from agent.inference.options import InferenceOptions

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


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("The Harwick bridge opened in March 2021, and was designed by Mara Oyelaran.", True),
        ("The Harwick bridge opened in March 2021, and has since won a national engineering prize.", False),
        ("The Harwick bridge, which was painted by local schoolchildren, was designed by Mara Oyelaran.", False),
    ],
)
async def test_a_claim_passes_on_a_whole_page_only_if_every_part_does(finder, claim, holds):
    filler = "\n".join(f"The council discussed parking in ward {n}." for n in range(60))
    page = f"{BRIDGE}\n{filler}\nMara Oyelaran designed the Harwick bridge."
    assert (await finder.check(claim, page, may_be_page=True) == "supported") == holds


def test_an_operators_own_model_also_checks_pages():
    assert InferenceOptions(entailment_model="./own").local_model("entail", for_pages=True).name == "./own"
    assert len(InferenceOptions().local_models()) == len(InferenceOptions().local_models(for_pages=False)) + 1


@pytest.mark.parametrize(
    "evidence",
    [
        "The cost of the Harwick bridge was revised from $24.5 million to $31 million.",
        "A leaflet said that the Harwick bridge cost $24.5 million. That is untrue.",
        "The council denied that the Harwick bridge cost $24.5 million.",
    ],
)
async def test_a_text_that_takes_a_claim_back_does_not_support_it(finder, evidence):
    assert await finder.check("The Harwick bridge cost $24.5 million.", evidence) == "refuted"


async def test_a_wrong_figure_is_never_supported(finder):
    assert await finder.check("The Harwick bridge cost $24.6 million.", BRIDGE) != "supported"
