"""Runs a model's matrix products in 8-bit integers, which is faster than float32 on a CPU without bfloat16.

torch's own dynamic quantisation gives a whole batch one scale. A few features of these models are a hundred times the
size of the rest, so that rounds the rest away, and a text's result depends on its neighbours in the batch. Here each
token has its own scale, and the outsize features stay in floating point (as in LLM.int8, Dettmers et al. 2022).
"""

import ctypes
import platform
from collections.abc import Callable
from functools import partial
from typing import cast

import torch

OUTSIZE_FEATURES = 16
NARROWEST_LAYER = 128
_LARGEST_WEIGHT = 63
"""Seven bits: AVX2 adds two products in 16 bits, which eight would overflow."""
_LARGEST_INPUT = 127
_ZERO = 128


class Int8Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, feature_sizes: torch.Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self.outsize = feature_sizes.topk(OUTSIZE_FEATURES).indices
        self.exact = weight[:, self.outsize].T.contiguous()
        self.bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach().clone()
        # Large features are shrunk and their weights grown, so that both sides round well.
        smoothing = (feature_sizes.clamp(min=1e-3) / weight.abs().amax(0).clamp(min=1e-3)).sqrt()
        self.shrink = (1 / smoothing).index_fill(0, self.outsize, 0)
        weight = (weight * smoothing).index_fill(1, self.outsize, 0)
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / _LARGEST_WEIGHT
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().to(torch.int8), None)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        shrunk = rows * self.shrink
        steps = torch.maximum(shrunk.amax(1, keepdim=True), -shrunk.amin(1, keepdim=True)).clamp_(min=1e-8)
        steps /= _LARGEST_INPUT
        rounded = shrunk.div_(steps).add_(_ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        torch.addcmul(self.bias, product, steps, out=product).addmm_(rows[:, self.outsize], self.exact)
        return product.reshape(*inputs.shape[:-1], -1)


class HalfEmbedding(torch.nn.Module):
    """The vocabulary is most of a model's size, and is only looked up, so it stays in 16 bits."""

    def __init__(self, layer: torch.nn.Embedding) -> None:
        super().__init__()
        self.table = layer.weight.detach().clone()  # A view would keep the whole file mapped.

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.table[tokens].float()


def is_fast() -> bool:
    """The kernels used here are for x86 with AVX2 or later."""
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def quantise(model: torch.nn.Module, exercise: Callable[[], object]) -> None:
    """Takes a model in float16. `exercise` runs it on ordinary text, which shows how large each feature gets."""
    for name, module in list(model.named_modules()):
        if isinstance(module, torch.nn.Embedding) and name.endswith("word_embeddings"):
            model.set_submodule(name, HalfEmbedding(module))
    model.float()
    for name, sizes in _feature_sizes(model, exercise).items():
        model.set_submodule(name, Int8Linear(cast(torch.nn.Linear, model.get_submodule(name)), sizes))
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)  # Otherwise the process keeps the memory of the weights just replaced.


def _feature_sizes(model: torch.nn.Module, exercise: Callable[[], object]) -> dict[str, torch.Tensor]:
    sizes: dict[str, torch.Tensor] = {}

    def note(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen = inputs[0].abs().flatten(end_dim=-2).amax(0)
        sizes[name] = torch.maximum(sizes.get(name, seen), seen)

    hooks = [
        layer.register_forward_pre_hook(partial(note, name))
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and ".layer." in name and min(layer.weight.shape) >= NARROWEST_LAYER
    ]
    exercise()
    for hook in hooks:
        hook.remove()
    return sizes
