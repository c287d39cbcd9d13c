"""How the local models get onto a machine, and are mended, through the real commands."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from standins.hub import StandinHub, every_model, tiny_model

EXAMPLES = Path(__file__).parents[3] / "examples" / "docs"
OPEN_QUESTION = "ask", "--json", "--seconds", "5", "--docs", EXAMPLES, "Why does the kettle need a dust filter?"
TINY = every_model("tiny/ranker") | {
    "FOOTNOTE_ANSWER_MODEL": "tiny/reader",
    "FOOTNOTE_ENTAILMENT_MODEL": "tiny/checker",
    "FOOTNOTE_PAGE_ENTAILMENT_MODEL": "tiny/checker",
    "FOOTNOTE_MULTILINGUAL_ENTAILMENT_MODEL": "tiny/checker",
    "FOOTNOTE_BROWSER": "off",
}


@pytest.fixture(scope="module")
def hub():
    with StandinHub() as hub:
        yield hub


@pytest.fixture(scope="module")
def first_question(hub, tmp_path_factory):
    """Asked on a machine with no models: what it printed, what it downloaded, and the folder that it filled."""
    cache = tmp_path_factory.mktemp("cache")
    env = os.environ | hub.env(cache) | TINY | {"FOOTNOTE_DATA_DIR": str(tmp_path_factory.mktemp("data"))}
    result = subprocess.run([sys.executable, "-m", "bot", *OPEN_QUESTION], env=env, capture_output=True, text=True)
    return result, list(hub.downloaded), cache


@pytest.fixture
def cache(first_question, tmp_path):
    return shutil.copytree(first_question[2], tmp_path / "cache", symlinks=True)


@pytest.fixture
def env(hub, cache):
    return hub.env(cache) | TINY


def change_one_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x40
    path.write_bytes(data)


def test_a_question_fetches_only_what_it_needs_and_not_on_its_own_time(first_question):
    result, downloaded, cache = first_question
    report = json.loads(result.stdout)
    assert downloaded == ["tiny/ranker"] and len(list(cache.glob("assets/footnote/*/"))) == 1
    assert result.stderr.count("Converting") == 1
    assert report["usage"]["pages"] == 5 and report["stop_reason"] != "time_limit"


def test_setup_fetches_the_rest_mends_what_is_damaged_and_fails_without_a_browser(footnote, env, hub, cache):
    (folder,) = cache.glob("hub/models--*/snapshots/*")
    change_one_byte(folder / "model.safetensors")
    change_one_byte(folder / "vocab.txt")
    result = footnote("setup", **env | {"FOOTNOTE_BROWSER": "on", "FOOTNOTE_BROWSER_PATH": str(cache / "nowhere")})
    assert "Downloading 2 of the local models" in result.stderr and "model.safetensors, vocab.txt" in result.stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == hub.models["tiny/ranker"]
    assert "Models: all 3 are on this machine" in result.stderr and len(list(cache.glob("assets/footnote/*/"))) == 4
    assert result.returncode == 1 and "Mend FOOTNOTE_BROWSER_PATH" in result.stderr


def test_a_damaged_export_is_rebuilt_without_a_network(footnote, env, cache):
    (weights,) = cache.glob("assets/footnote/*/model.onnx.data")
    whole = weights.read_bytes()
    assert "Converting" not in footnote(*OPEN_QUESTION, **env).stderr
    change_one_byte(weights)
    result = footnote(*OPEN_QUESTION, **env | {"HF_HUB_OFFLINE": "1"})
    assert result.returncode == 0 and "Converting" in result.stderr and weights.read_bytes() == whole


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json", "vectors.float16", "export.json"])
def test_a_damaged_export_that_cannot_be_rebuilt_is_named(footnote, env, cache, file):
    (path,) = cache.glob(f"assets/footnote/*/{file}")
    path.write_bytes(path.read_bytes()[:40])
    shutil.rmtree(cache / "hub")
    result = footnote(*OPEN_QUESTION, **env | {"HF_HUB_OFFLINE": "1"})
    answer = json.loads(result.stdout)["answer"]
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "tiny/ranker" in answer and "footnote setup" in answer


def test_a_model_in_a_folder_is_served_and_converted_again_when_it_changes(footnote, env, tmp_path):
    def check_with(*labels):
        for name, data in tiny_model(*labels).items():
            (tmp_path / "own" / name).write_bytes(data)
        return footnote("check", "The bridge is long.", "The bridge is long.", **env | own)

    (tmp_path / "own").mkdir()
    own = {"FOOTNOTE_ENTAILMENT_MODEL": "./own", "FOOTNOTE_INFERENCE_PRECISION": "float32"}
    served = check_with("ENTAILMENT", "NEUTRAL", "CONTRADICTION")
    assert "supported" in served.stdout or "refuted" in served.stdout
    refused = check_with("happy", "sad")
    assert refused.returncode == 1 and "Traceback" not in refused.stderr
    assert "./own could not be converted (its labels are not entailment" in refused.stderr


def test_answering_imports_neither_torch_nor_transformers(footnote):
    result = footnote("ask", "--docs", EXAMPLES, "What does the Moonkettle Classic cost?", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "249" in result.stdout and "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "sentence_transformers", "onnx"}
