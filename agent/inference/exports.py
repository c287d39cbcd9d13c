"""The models as Footnote serves them: ONNX files beside Hugging Face's cache, which every data folder shares."""

import hashlib
import re
import zlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from agent.inference.downloads import is_folder
from agent.inference.options import Model

FORMAT = 1
"""Raise it when the conversion changes, and every model is exported again."""
GRAPH, TOKENIZER, MANIFEST = "model.onnx", "tokenizer.json", "export.json"

ExportState = Literal["ok", "missing", "damaged"]


class Manifest(BaseModel):
    source: str
    """From `source_stamp`."""
    checksums: dict[str, int]


def export_folder(model: Model) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    name = str(Path(model.name).expanduser().resolve()) if is_folder(model.name) else model.name
    digest = hashlib.sha256(repr((FORMAT, model.kind, name, model.precision)).encode()).hexdigest()[:12]
    readable = re.sub(r"[^\w.-]", "_", Path(name).name)[:60]
    return Path(HF_ASSETS_CACHE).expanduser() / "footnote" / f"{readable}-{digest}"


def export_state(model: Model, thorough: bool = True) -> ExportState:
    """`thorough` reads every byte, in about a tenth of a second: changed weights would load, and answer wrongly."""
    folder = export_folder(model)
    if not folder.is_dir():
        return "missing"
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        if manifest.source != source_stamp(model.name):
            return "missing"
        return "damaged" if thorough and manifest.checksums != _checksums(folder, list(manifest.checksums)) else "ok"
    except (OSError, ValidationError):
        return "damaged"


def write_manifest(folder: Path, source: str) -> None:
    checksums = _checksums(folder, [path.name for path in folder.iterdir()])
    (folder / MANIFEST).write_text(Manifest(source=source, checksums=checksums).model_dump_json())


def source_stamp(name: str) -> str:
    """Changes when a model in a folder does. One from the hub is never updated."""
    folder = Path(name).expanduser()
    paths = sorted([*folder.glob("[!.]*"), *folder.glob("[0-9]_*/*")]) if is_folder(name) else []
    files = [(path.name, path.stat().st_size, path.stat().st_mtime) for path in paths if path.is_file()]
    return hashlib.sha256(repr(files).encode()).hexdigest()


def _checksums(folder: Path, names: list[str]) -> dict[str, int]:
    checksums = dict.fromkeys(names, 0)
    for name in names:
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 22):
                checksums[name] = zlib.crc32(block, checksums[name])
    return checksums
