"""Hugging Face's download API, with three tiny models that run, but know nothing."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_lowercase

import numpy as np
from safetensors.numpy import save

from agent.evidence.options import EvidenceOptions

COMMIT = "c0" * 20


def every_model(name):
    """Settings that put one model in the place of all."""
    return {f"FOOTNOTE_{field.upper()}": name for field in EvidenceOptions.model_fields if field.endswith("_model")}


def git_hash(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def tiny_model(*labels):
    """The files of a BERT with one narrow layer and random weights. It serves as any kind that takes these labels."""
    width, words = 32, ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ascii_lowercase]
    words += [f"##{letter}" for letter in ascii_lowercase]
    layer, rows = "bert.encoder.layer.0", {"word": len(words), "position": 512, "token_type": 2}
    dense = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")] + ["bert.pooler.dense"]
    dense += [f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")]
    outputs = dict.fromkeys(dense, width) | {"classifier": len(labels), "qa_outputs": 2}
    shapes = {f"bert.embeddings.{name}_embeddings.weight": (size, width) for name, size in rows.items()}
    for name, size in outputs.items():
        shapes |= {f"{name}.weight": (size, width), f"{name}.bias": (size,)}
    for name in ("bert.embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (width,), f"{name}.LayerNorm.bias": (width,)}
    random = np.random.default_rng(1)
    weights = {name: random.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}
    config = {"model_type": "bert", "architectures": ["BertForSequenceClassification"], "vocab_size": len(words)}
    config |= {"hidden_size": width, "intermediate_size": width, "num_hidden_layers": 1, "num_attention_heads": 2}
    config["id2label"] = dict(enumerate(labels))
    files = {"config.json": json.dumps(config), "vocab.txt": "\n".join(words)}
    return {name: text.encode() for name, text in files.items()} | {"model.safetensors": save(weights)}


class StandinHub(ThreadingHTTPServer):
    models = {
        "tiny/ranker": tiny_model("relevant"),
        "tiny/reader": tiny_model("start", "end"),
        "tiny/checker": tiny_model("contradiction", "entailment", "neutral"),
    }

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.downloaded = []
        """The models whose weights were fetched."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def env(self, cache):
        return {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HUB_CACHE": str(cache / "hub"),
            "HF_ASSETS_CACHE": str(cache / "assets"),
            "HF_HUB_OFFLINE": "0",
        }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path, status, headers = self.server, self.path.partition("?")[0], 200, {}
        name = re.match(r"(?:/api/models)?/([^/]*/?[^/]*)", path)[1]
        files, file = hub.models.get(name), path.removeprefix(f"/{name}/resolve/{COMMIT}/")
        if files is None:
            status, body, headers = 404, b"", {"X-Error-Code": "RepoNotFound"}
        elif file in files:
            body = files[file]
            hub.downloaded += [name] if (self.command, file) == ("GET", "model.safetensors") else []
            checksum = hashlib.sha256(body).hexdigest() if file.endswith(".safetensors") else git_hash(body)
            headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{checksum}"'}
        elif path.startswith(f"/api/models/{name}/tree/"):
            tree = [{"type": "file", "path": n, "size": len(data), "oid": git_hash(data)} for n, data in files.items()]
            body = json.dumps(tree).encode()
        elif path.startswith(f"/api/models/{name}"):
            body = json.dumps({"id": name, "sha": COMMIT}).encode()
        else:
            status, body, headers = 404, b"", {"X-Error-Code": "EntryNotFound"}
        self.send_response(status)
        for header in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
