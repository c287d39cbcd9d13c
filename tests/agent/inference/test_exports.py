"""The models as they are served, beside the originals as their own libraries run them."""

import numpy as np
import pytest

from agent.inference import networks
from agent.inference.downloads import stored_folder
from agent.inference.exports import export_folder
from agent.inference.networks import Network
from agent.inference.options import InferenceOptions

MODELS = InferenceOptions().local_models()
BRIDGE = "The Harwick bridge, designed by Mara Oyelaran, opened on 3 March 2021. It cost $24.5 million."
TEXTS = [BRIDGE, "Ferries still cross at Harwick. " * 90, "哈威克大桥于2021年3月3日通车。", "Café ☕ [SEP] </s> naïve"]
CLAIMS = ["The bridge opened in 2021.", "The bridge was never built.", "The bridge carries a railway."]


def of_kind(kind):
    return pytest.mark.parametrize("model", [m for m in MODELS if m.kind == kind], ids=lambda model: model.name)


def served(model, items):
    network = Network(model.kind, export_folder(model))
    return [network.predict(item) for item in items]


def cross_encoder(model):
    import torch
    from sentence_transformers import CrossEncoder

    return CrossEncoder(
        str(stored_folder(model.name)),
        max_length=320,
        activation_fn=torch.nn.Identity(),
        model_kwargs={"dtype": torch.float32},
    )


@of_kind("rank")
def test_relevance_is_that_of_sentence_transformers(model):
    pairs = [(question, text) for question in ("When did the bridge open?", "Are there ferries?") for text in TEXTS]
    assert served(model, pairs) == pytest.approx(cross_encoder(model).predict(pairs), abs=0.5)


@of_kind("embed")
def test_embeddings_are_those_of_sentence_transformers(model):
    from sentence_transformers import SentenceTransformer

    wanted = SentenceTransformer(str(stored_folder(model.name))).encode(TEXTS, normalize_embeddings=True)
    assert (np.array(served(model, TEXTS)) * wanted).sum(axis=1).min() > 0.98


@of_kind("entail")
def test_entailment_is_that_of_sentence_transformers(model):
    pairs, original = [(BRIDGE, claim) for claim in CLAIMS], cross_encoder(model)
    columns = [original.model.config.label2id[label] for label in ("entailment", "contradiction")]
    wanted = original.predict(pairs, apply_softmax=True)[:, columns]
    assert np.array(served(model, pairs)) == pytest.approx(wanted, abs=0.03)


@of_kind("read")
@pytest.mark.parametrize("is_plain_cpu", [False, True])
def test_answer_spans_are_those_of_transformers(model, is_plain_cpu, monkeypatch):
    import transformers

    if is_plain_cpu:
        monkeypatch.setattr(networks, "has_vnni", lambda: False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(stored_folder(model.name))
    original = transformers.AutoModelForQuestionAnswering.from_pretrained(stored_folder(model.name))
    pairs = [(question, BRIDGE) for question in ("Who designed it?", "When did it open?", "What did it cost?")]
    for pair, (span, *_) in zip(pairs, served(model, pairs), strict=True):
        tokens = tokenizer(*pair, return_tensors="pt")
        starts, ends = (logits[0].detach().numpy() for logits in original(**tokens).values())
        first, last = int(starts.argmax()), int(ends.argmax())
        assert (span.start, span.end) == (tokens.token_to_chars(first).start, tokens.token_to_chars(last).end)
        assert span.margin == pytest.approx(starts[first] + ends[last] - starts[0] - ends[0], abs=1)
