"""Where the local models' files are, and how they get there."""

from pathlib import Path

from agent.evidence.options import EvidenceOptions

_SETTINGS_FILES = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_OTHER_FORMATS = ["onnx/*", "openvino/*"]


class ModelUnavailable(Exception):
    """A local model is not on this machine and could not be fetched or loaded."""


def model_names(options: EvidenceOptions) -> list[str]:
    names = [getattr(options, field) for field in EvidenceOptions.model_fields if field.endswith("_model")]
    return list(dict.fromkeys(names))


def missing_models(options: EvidenceOptions) -> list[str]:
    return [name for name in model_names(options) if _stored_folder(name) is None]


def download_models(options: EvidenceOptions) -> None:
    """Fetches what is missing, with progress bars on standard error."""
    for name in missing_models(options):
        model_folder(name)


def model_folder(name: str) -> Path:
    """The network is touched only when the model is not in the Hugging Face cache."""
    return _stored_folder(name) or _download(name)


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


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        # Weights come last, so that their presence shows that an earlier download was not cut short.
        folder = Path(snapshot_download(name, allow_patterns=_SETTINGS_FILES, ignore_patterns=_OTHER_FORMATS))
        for weights in _WEIGHTS:
            snapshot_download(name, allow_patterns=[weights])
            if (folder / weights).exists():
                return folder
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        raise ModelUnavailable(
            f"The local model {name} could not be downloaded ({cause}). Run `footnote setup` with a network."
        ) from error
    raise ModelUnavailable(f"The local model {name} has no PyTorch weights. Choose another in the settings.")
