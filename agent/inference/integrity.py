"""Finds the damaged or missing files of a local model."""

import hashlib
import json
import re
import zipfile
from pathlib import Path

_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_TOKENIZERS = ("tokenizer.json", "vocab.*", "*.model")


def damaged_files(folder: Path) -> list[str]:
    """It reads every byte, which takes a second or two."""
    paths = sorted([*folder.glob("*"), *folder.glob("[0-9]_*/*")])
    damaged = [str(path.relative_to(folder)) for path in paths if not path.is_dir() and not _is_whole(path)]
    if not (folder / "config.json").exists():
        damaged.append("config.json")
    if not any(path.suffix in (".safetensors", ".bin") for path in paths):
        damaged.append("model.safetensors")
    if not any(path.match(pattern) for path in paths for pattern in _TOKENIZERS):
        damaged.append("tokenizer.json")
    return list(dict.fromkeys(damaged))


def _is_whole(path: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        # Hugging Face's cache names each file's content by its checksum, and links to it.
        if path.is_symlink() and _CHECKSUM.fullmatch(checksum := path.readlink().name):
            return _checksum(path, len(checksum)) == checksum
        if path.suffix == ".safetensors":
            with safe_open(path, "numpy"):
                return True
        with path.open("rb") as file:
            if path.suffix == ".bin" and file.read(2) == b"PK":
                return zipfile.is_zipfile(path)
            if path.suffix == ".json":
                json.load(file)
    except (OSError, ValueError, SafetensorError):
        return False
    return True


def _checksum(path: Path, digits: int) -> str:
    """SHA-256 for a large file, and git's own hash for a small one."""
    if digits == 40:
        return hashlib.sha1(b"blob %d\0" % path.stat().st_size + path.read_bytes(), usedforsecurity=False).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
