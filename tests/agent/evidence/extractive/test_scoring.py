import pytest

from agent.evidence.extractive.calibration import HIGH, MEDIUM
from agent.inference.calls import Inference

QUESTION = "Who designed the Harwick bridge?"
AGREEING = [
    "The Harwick bridge was designed by Mara Oyelaran.",
    "Mara Oyelaran designed the Harwick bridge, which opened last week.",
    "Crowds walked over the Harwick bridge with its designer, Mara Oyelaran.",
]


@pytest.fixture
def find(finder, page, today, monkeypatch):
    """Gives the finding, and whether the entailment model was asked."""
    pairs, entail = [], Inference.entail
    monkeypatch.setattr(Inference, "entail", lambda self, asked: pairs.extend(asked) or entail(self, asked))

    async def find(texts, effort):
        pairs.clear()
        pages = [page(f"site{n}.example/bridge", text) for n, text in enumerate(texts)]
        ranked = await finder.best_passages(QUESTION, pages, today)
        passages = await finder.mark_origins([p.model_copy(update={"number": n}) for n, p in enumerate(ranked)], pages)
        finding = await finder.find_answer(QUESTION, passages, pages, today, effort)
        return finding.model_dump(), bool(pairs)

    return find


async def test_a_glance_spares_the_entailment_model(find):
    assert [(await find(AGREEING, effort))[1] for effort in ("glance", "all")] == [False, True]


async def test_the_rate_falls_with_the_evidence_and_takes_the_confidence_with_it(find):
    sure, _ = await find(AGREEING, "all")
    loose, _ = await find(["Mara Oyelaran was among the crowd at the bridge, whose design is much admired."], "all")
    assert sure["rate"] >= HIGH > MEDIUM > loose["rate"] and (sure["confidence"], loose["confidence"]) == (
        "high",
        "low",
    )
