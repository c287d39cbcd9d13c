"""Hugging Face's download API, with one tiny model that can be stored but not run."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import save

from agent.evidence.options import EvidenceOptions

COMMIT = "c0" * 20


def every_model(name):
    """Settings that put one model in the place of all."""
    return {f"FOOTNOTE_{field.upper()}": name for field in EvidenceOptions.model_fields if field.endswith("_model")}


def git_hash(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class StandinHub(ThreadingHTTPServer):
    name = "tiny/model"
    files = {"config.json": b"{}", "vocab.txt": b"a\nb\n", "model.safetensors": save({"weight": np.ones(64)})}

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def env(self, cache):
        return {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HUB_CACHE": str(cache),
            "HF_HUB_OFFLINE": "0",
        }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path, status, headers = self.server, self.path.partition("?")[0], 200, {}
        file = path.removeprefix(f"/{hub.name}/resolve/{COMMIT}/")
        if file in hub.files:
            body = hub.files[file]
            checksum = hashlib.sha256(body).hexdigest() if file.endswith(".safetensors") else git_hash(body)
            headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{checksum}"'}
        elif path.startswith(f"/api/models/{hub.name}/tree/"):
            tree = [
                {"type": "file", "path": n, "size": len(data), "oid": git_hash(data)} for n, data in hub.files.items()
            ]
            body = json.dumps(tree).encode()
        elif path.startswith(f"/api/models/{hub.name}"):
            body = json.dumps({"id": hub.name, "sha": COMMIT}).encode()
        else:
            status, body = 404, b""
        self.send_response(status)
        for header in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
