import pytest

from agent.inference.calls import Inference

QUESTION = "Who designed the Harwick bridge?"
AGREEING = [
    "The Harwick bridge was designed by Mara Oyelaran.",
    "Mara Oyelaran designed the Harwick bridge, which opened last week.",
    "Crowds walked over the Harwick bridge with its designer, Mara Oyelaran.",
]
RIVAL = "The Harwick bridge was designed by Tom Reeve, the council said."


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
        return finding.model_dump(exclude={"likelihood"}), bool(pairs)

    return find


@pytest.mark.parametrize(("texts", "is_in_doubt"), [(AGREEING, False), ([AGREEING[0], RIVAL], True)])
async def test_the_entailment_model_is_spent_only_where_it_could_change_the_finding(find, texts, is_in_doubt):
    thorough, was_checked = await find(texts, "all")
    assert was_checked and await find(texts, "enough") == (thorough, is_in_doubt)
    assert not (await find(texts, "glance"))[1]
