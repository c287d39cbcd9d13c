import asyncio

import numpy as np
import pytest

from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.inference.downloads import ModelUnavailable, missing_models, model_folder
from agent.inference.integrity import damaged_files

BRIDGE = "The Harwick bridge opened on 3 March 2021. It cost $24.5 million and carries a railway."


@pytest.fixture(scope="module")
def finder():
    finder = EvidenceFinder(EvidenceOptions())
    yield finder
    asyncio.run(finder.close())


async def test_callers_that_share_a_batch_get_their_own_results(finder):
    towns = ["Leeds", "Quito", "Osaka", "Perth", "Cairo", "Tartu"]
    texts = [f"{town} has {n + 2} museums." + " It is busy." * n for n, town in enumerate(towns)]
    asking = [asyncio.create_task(finder.relevance(f"How many museums has {town}?", texts)) for town in towns]
    await asyncio.sleep(0)
    asking.pop().cancel()
    assert [int(np.argmax(scores)) for scores in await asyncio.gather(*asking)] == [0, 1, 2, 3, 4]


async def test_embeddings_are_unit_rows_that_match_across_languages(finder):
    rows = await finder.embed(["The bridge is closed.", "大桥已经关闭。", "I like apples \ud800."])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-3)
    assert rows[0] @ rows[1] > rows[0] @ rows[2] + 0.3


async def test_float32_agrees_with_the_default_and_a_missing_model_is_named(finder):
    options = EvidenceOptions(inference_precision="float32", embedding_model="nobody/nothing")
    assert missing_models(options) == ["nobody/nothing"]
    exact = EvidenceFinder(options)
    with pytest.raises(ModelUnavailable, match=r"nobody/nothing.*footnote setup"):
        await exact.embed(["hello"])
    asked = ("When did the bridge open?", [BRIDGE, "Rain is expected."])
    assert await exact.relevance(*asked) == pytest.approx(await finder.relevance(*asked), abs=0.02)
    await exact.close()


async def test_a_model_that_does_not_load_is_named_with_its_remedy(tmp_path):
    whole = model_folder(EvidenceOptions().ranking_model)
    for file in whole.iterdir():
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "tokenizer.json").write_text((whole / "tokenizer.json").read_text()[:5000])
    options = EvidenceOptions(ranking_model=str(tmp_path))
    assert damaged_files(tmp_path, thorough=True) == ["tokenizer.json"]
    broken = EvidenceFinder(options)
    with pytest.raises(ModelUnavailable, match=r"could not be loaded.*Copy the model there again"):
        await broken.relevance("What is it?", ["It is a test."])
    await broken.close()
