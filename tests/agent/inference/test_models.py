import asyncio
import os
import subprocess
import sys
import weakref

import numpy as np
import pytest

from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.inference.calls import Inference
from agent.inference.downloads import ModelUnavailable, model_folder
from agent.inference.networks import Network
from standins.documents import until

BRIDGE = "The Harwick bridge opened on 3 March 2021. It cost $24.5 million and carries a railway."


@pytest.fixture(scope="module")
def finder():
    finder = EvidenceFinder(EvidenceOptions())
    yield finder
    asyncio.run(finder.close())


async def test_callers_that_share_the_threads_get_their_own_results(finder):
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


async def test_a_text_that_two_callers_want_at_once_is_run_once(finder, monkeypatch):
    run, predict = [], Network.predict
    monkeypatch.setattr(Network, "predict", lambda network, item: run.append(item) or predict(network, item))
    first, second = await asyncio.gather(*(finder.relevance("What does it carry?", [BRIDGE]) for _ in range(2)))
    assert first == second and len(run) == 1


async def test_a_text_scores_the_same_whatever_is_run_beside_it():
    scores = []
    for others in ([], ["Rain is expected. " * 60, "No."]):
        finder = EvidenceFinder(EvidenceOptions())
        scores.append((await finder.relevance("When did the bridge open?", [BRIDGE, *others]))[0])
        await finder.close()
    assert scores[0] == scores[1] > 0.9


@pytest.mark.parametrize(
    ("stray", "is_english"), [("May 4, 2025, 6:02 a.m. ET", True), ("哈威克大桥于2021年3月3日通车。", False)]
)
async def test_a_dateline_that_looks_foreign_brings_in_no_second_model(stray, is_english):
    inference = Inference(options := EvidenceOptions())
    await inference.rank("When did the bridge open?", [BRIDGE, BRIDGE, BRIDGE, stray])
    assert [options.local_model("rank", english) in inference.worker.models for english in (True, False)] == [
        is_english,
        not is_english,
    ]
    await inference.worker.close()


async def test_an_idle_model_is_let_go_and_comes_back_when_it_is_wanted():
    options = EvidenceOptions(inference_idle_minutes=0.003)
    inference, model = Inference(options), options.local_model("rank")
    network = weakref.ref(await inference.worker.models.network(model))
    await until(lambda: model not in inference.worker.models and network() is None)
    assert (await inference.rank("When did the bridge open?", [BRIDGE]))[0] > 0
    await inference.worker.close()


async def test_a_missing_model_is_named_and_the_others_still_work():
    finder = EvidenceFinder(EvidenceOptions(embedding_model="nobody/nothing"))
    with pytest.raises(ModelUnavailable, match=r"nobody/nothing.*footnote setup"):
        await finder.embed(["hello"])
    assert (await finder.relevance("When did the bridge open?", [BRIDGE]))[0] > 0.9
    await finder.close()


async def test_a_damaged_model_in_a_folder_is_named_with_its_remedy(tmp_path):
    whole = model_folder(EvidenceOptions().ranking_model)
    for file in whole.iterdir():
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "tokenizer.json").write_text((whole / "tokenizer.json").read_text()[:5000])
    broken = EvidenceFinder(EvidenceOptions(ranking_model=str(tmp_path)))
    with pytest.raises(ModelUnavailable, match=r"damaged or missing tokenizer.json. Copy the model there again"):
        await broken.relevance("What is it?", ["It is a test."])
    await broken.close()


def test_the_runtime_is_told_not_to_report_before_it_is_imported():
    script = """
import os, sys
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime" and sys.exit(
    os.environ["ORT_DISABLE_TELEMETRY"]))
import agent.inference.networks
"""
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True).stderr == "1\n"
