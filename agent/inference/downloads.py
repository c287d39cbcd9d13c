"""Where the local models' original files are, and how they get there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from agent.inference.integrity import damaged_files

_SETTINGS_FILES = ["*.json", "*.txt", "*.model", "[0-9]_*/*.safetensors"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_OTHER_FORMATS = ["onnx/*", "openvino/*"]

ShowBytes = Callable[[float, float], None]
"""Takes the bytes received and those expected."""


class ModelUnavailable(Exception):
    """A local model is not whole on this machine, and could not be fetched, exported or loaded."""


def model_folder(name: str, show: ShowBytes = lambda *_: None) -> Path:
    """Every byte is checked. The network is touched only when the model is not whole in the Hugging Face cache."""
    folder = stored_folder(name)
    damaged = damaged_files(folder) if folder else []
    if folder and not damaged:
        return folder
    if is_folder(name):
        problem = f"has a damaged or missing {', '.join(damaged)}" if folder else "is not a folder"
        raise ModelUnavailable(f"The local model {name} {problem}. Copy the model there again, or name another.")
    return _download(name, damaged, show)


def is_folder(name: str) -> bool:
    """As opposed to a name on Hugging Face."""
    return name.startswith(("/", ".", "~")) or Path(name).is_dir()


def cause_of(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")[:200]


def stored_folder(name: str) -> Path | None:
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import try_to_load_from_cache

    for weights in _WEIGHTS:
        try:
            found = try_to_load_from_cache(name, weights)
        except ValueError:  # Not a hub name: _download says so.
            return None
        if isinstance(found, str) and Path(found).with_name("config.json").exists():
            return Path(found).parent
    return None


def _download(name: str, damaged: Sequence[str], show: ShowBytes) -> Path:
    from huggingface_hub import hf_hub_download, is_offline_mode, snapshot_download
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    class Bar(tqdm):
        def display(self, *_: Any, **__: Any) -> None:
            if self.total and not self.disable:
                show(self.n, self.total)

    try:
        # Weights come last, so that their presence shows that an earlier download was not cut short.
        folder = Path(snapshot_download(name, allow_patterns=_SETTINGS_FILES, ignore_patterns=_OTHER_FORMATS))
        for file in damaged:
            if (folder / file).exists():
                hf_hub_download(name, file, revision=folder.name, force_download=True, tqdm_class=Bar)
        for weights in _WEIGHTS:
            with suppress(RemoteEntryNotFoundError):
                return Path(hf_hub_download(name, weights, revision=folder.name, tqdm_class=Bar)).parent
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        cause = "HF_HUB_OFFLINE is set" if is_offline_mode() else cause_of(error)
        problem = f"has a damaged {', '.join(damaged)}, and could" if damaged else "could"
        raise ModelUnavailable(
            f"The local model {name} {problem} not be downloaded ({cause}). Run `footnote setup` with a network."
        ) from error
    raise ModelUnavailable(f"The local model {name} has no PyTorch weights. Choose another in the settings.")
