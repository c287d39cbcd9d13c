"""The models as Footnote serves them: ONNX files beside Hugging Face's cache, which every data folder shares."""

import hashlib
import os
import re
import zlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from agent.inference.downloads import is_folder
from agent.inference.options import Model

FORMAT = 2
"""Raise it when the conversion changes, and every model is exported again."""
GRAPH, TOKENIZER, VECTORS, MANIFEST = "model.onnx", "tokenizer.json", "vectors.float16", "export.json"

ExportState = Literal["ok", "missing", "damaged"]


class Manifest(BaseModel):
    source: str
    """From `source_stamp`."""
    checksums: dict[str, int]
    stamps: dict[str, str]
    """Of the files as they were written. While it has its stamp, a file need not be read to be trusted."""


def export_folder(model: Model) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    name = str(Path(model.name).expanduser().resolve()) if is_folder(model.name) else model.name
    digest = hashlib.sha256(repr((FORMAT, model.kind, name, model.precision)).encode()).hexdigest()[:12]
    readable = re.sub(r"[^\w.-]", "_", Path(name).name)[:60]
    return Path(HF_ASSETS_CACHE).expanduser() / "footnote" / f"{readable}-{digest}"


def export_state(model: Model, thorough: bool = False) -> ExportState:
    """Changed weights would load, and answer wrongly. `thorough` also reads the files that nobody has touched."""
    folder = export_folder(model)
    if not folder.is_dir():
        return "missing"
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        if manifest.source != source_stamp(model.name):
            return "missing"
        doubted = [
            name for name in manifest.checksums if thorough or manifest.stamps.get(name) != _stamp(folder / name)
        ]
        return "ok" if all(_checksum(folder / name) == manifest.checksums[name] for name in doubted) else "damaged"
    except (OSError, ValidationError):
        return "damaged"


def write_manifest(folder: Path, source: str) -> None:
    files = list(folder.iterdir())
    for path in files:
        path.chmod(folder.stat().st_mode & 0o666)  # onnx writes for its owner alone, whatever the umask
        with path.open("rb") as file:
            os.fsync(file)  # or a power cut could leave the stamp without the content
    checksums, stamps = {path.name: _checksum(path) for path in files}, {path.name: _stamp(path) for path in files}
    (folder / MANIFEST).write_text(Manifest(source=source, checksums=checksums, stamps=stamps).model_dump_json())


def source_stamp(name: str) -> str:
    """Changes when a model in a folder does. One from the hub is never updated."""
    folder = Path(name).expanduser()
    paths = sorted([*folder.glob("[!.]*"), *folder.glob("[0-9]_*/*")]) if is_folder(name) else []
    files = [(path.name, path.stat().st_size, path.stat().st_mtime) for path in paths if path.is_file()]
    return hashlib.sha256(repr(files).encode()).hexdigest()


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
