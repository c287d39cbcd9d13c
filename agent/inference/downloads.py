"""Where the local models' files are, and how they get there."""

from collections.abc import Sequence
from pathlib import Path

from agent.inference.integrity import damaged_files
from agent.inference.options import InferenceOptions

_SETTINGS_FILES = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_OTHER_FORMATS = ["onnx/*", "openvino/*"]


class ModelUnavailable(Exception):
    """A local model is not whole on this machine, and could not be fetched or loaded."""


def model_names(options: InferenceOptions) -> list[str]:
    names = [getattr(options, field) for field in InferenceOptions.model_fields if field.endswith("_model")]
    return list(dict.fromkeys(names))


def missing_models(options: InferenceOptions) -> list[str]:
    return [name for name in model_names(options) if _stored_folder(name) is None]


def damaged_models(options: InferenceOptions, thorough: bool = False) -> dict[str, list[str]]:
    """The damaged files of each model that has any."""
    stored = {name: folder for name in model_names(options) if (folder := _stored_folder(name))}
    return {name: files for name, folder in stored.items() if (files := damaged_files(folder, thorough))}


def download_models(options: InferenceOptions) -> None:
    """Fetches what is missing or damaged, with progress bars on standard error."""
    for name in model_names(options):
        model_folder(name)


def model_folder(name: str, thorough: bool = False) -> Path:
    """The network is touched only when the model is not whole in the Hugging Face cache."""
    folder = _stored_folder(name)
    damaged = damaged_files(folder, thorough) if folder else []
    if folder and not damaged:
        return folder
    if is_folder(name):
        problem = f"has a damaged or missing {', '.join(damaged)}" if folder else "is not a folder"
        raise ModelUnavailable(f"The local model {name} {problem}. {remedy_for(name)}")
    return _download(name, damaged)


def is_folder(name: str) -> bool:
    """As opposed to a name on Hugging Face."""
    return name.startswith(("/", ".", "~")) or Path(name).is_dir()


def remedy_for(name: str) -> str:
    return "Copy the model there again, or name another." if is_folder(name) else "Run `footnote setup`."


def _stored_folder(name: str) -> Path | None:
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


def _download(name: str, damaged: Sequence[str]) -> Path:
    from huggingface_hub import is_offline_mode, snapshot_download

    try:
        # Weights come last, so that their presence shows that an earlier download was not cut short.
        folder = Path(snapshot_download(name, allow_patterns=_SETTINGS_FILES, ignore_patterns=_OTHER_FORMATS))
        if still_damaged := [file for file in damaged if (folder / file).exists()]:
            snapshot_download(name, allow_patterns=still_damaged, force_download=True)
        for weights in _WEIGHTS:
            snapshot_download(name, allow_patterns=[weights])
            if (folder / weights).exists():
                return folder
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        cause = "HF_HUB_OFFLINE is set" if is_offline_mode() else cause
        problem = f"has a damaged {', '.join(damaged)}, and could" if damaged else "could"
        raise ModelUnavailable(
            f"The local model {name} {problem} not be downloaded ({cause}). Run `footnote setup` with a network."
        ) from error
    raise ModelUnavailable(f"The local model {name} has no PyTorch weights. Choose another in the settings.")
