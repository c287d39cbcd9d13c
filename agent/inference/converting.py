"""Exports a model to ONNX, has ONNX Runtime round its weights to 8 bits, and compares the result with the original."""

import gc
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from tokenizers import Tokenizer

from agent.inference.exports import GRAPH, TOKENIZER, VECTORS
from agent.inference.networks import Network
from agent.inference.options import Model
from agent.inference.originals import Original, load_original
from agent.inference.predictions import Item

MAX_ERROR = 0.15
"""The distance from the original's outputs, as a share of their size, beyond which an export is refused."""
BALANCE = 0.67
BLOCK = 128
SHALLOW = 6

_BALANCED_ON = [
    (
        "Which city opened a tram line in March 2021?",
        "Transport news\nOn Tuesday, the mayor (54) opened a 12.5 km tram line in Valdemar. “It cost $340 million,”"
        " she said, but critics don't believe that it will cut traffic by 20%. The line closes at night.",
    ),
    ("The library was founded by two teachers in 1962, and it now holds 80,000 books.", "A teacher founded it."),
    ("图书馆是哪一年建成的？", "这座图书馆建于1962年，现有藏书8万册。Die Bücherei ist täglich geöffnet."),
]
_CHECKED_ON = [
    ("How much is the Team plan?", "Pricing\nThe Team plan costs €29 a seat each month, billed yearly."),
    ("The ferry does not run in winter.", "The ferry runs all year."),
    ("Who wrote the report?", "Rain is expected on the coast, with strong winds from the west. " * 30),
]


def convert(model: Model, source: Path, target: Path) -> None:
    """Raises whatever the libraries do, and ValueError if the export does not answer as the original does."""
    original = load_original(model.kind, source)
    expected = {item: original.expected(item) for item in _items(model, _CHECKED_ON)}
    tokenizer = Tokenizer.from_str(original.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / TOKENIZER), pretty=False)
    # DeBERTa's features differ so much from token to token that one scale for a whole text ruins it.
    in_blocks = original.transformer.config.model_type.startswith("deberta")
    # Seven bits are faster on a CPU without VNNI. But errors add up by the layer, and cost the reader right answers.
    in_seven_bits = model.kind in ("rank", "embed") and original.transformer.config.num_hidden_layers <= SHALLOW
    if not in_blocks:
        _balance(original, _items(model, _BALANCED_ON))
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        traced, exact = Path(scratch, "traced.onnx"), Path(scratch, "exact.onnx")
        _trace(_Graph(original, target / VECTORS), tokenizer.encode(*_CHECKED_ON[0]).ids, traced)
        del original, tokenizer
        gc.collect()
        _fold_constants(traced, exact)
        for precision in ("int8", "float32") if model.precision == "auto" else (model.precision,):
            graph = _quantised(exact, in_blocks, in_seven_bits) if precision == "int8" else onnx.load(exact)
            (target / f"{GRAPH}.data").unlink(missing_ok=True)
            onnx.save(graph, target / GRAPH, save_as_external_data=True, location=f"{GRAPH}.data")
            del graph
            if (error := _error(Network(model.kind, target), expected)) <= MAX_ERROR:
                return
    raise ValueError(f"in {precision} its results are {error:.0%} off")


def _items(model: Model, pairs: list[tuple[str, str]]) -> list[Item]:
    return [" ".join(pair) if model.kind == "embed" else pair for pair in pairs]


def _error(network: Network, expected: dict[Item, np.ndarray]) -> float:
    found = np.concatenate([network.run(item)[1].ravel() for item in expected])
    wanted = np.concatenate([output.ravel() for output in expected.values()])
    return float(np.linalg.norm(found - wanted) / np.linalg.norm(wanted))


@torch.no_grad()
def _balance(original: Original, items: list[Item]) -> None:
    """Shrinks each layer's largest inputs and grows their weights alike (SmoothQuant, Xiao et al. 2023).

    The results stay the same. But a few inputs are a hundred times the size of the rest, and would round those away.
    """
    sizes: dict[torch.nn.Linear, torch.Tensor] = {}

    def measure(layer: torch.nn.Linear, inputs: tuple[torch.Tensor]) -> None:
        if inputs[0].dim() == 3:
            seen = inputs[0].abs().amax((0, 1))
            sizes[layer] = torch.maximum(sizes.get(layer, seen), seen)

    layers = [layer for layer in original.transformer.modules() if isinstance(layer, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(measure) for layer in layers]
    for item in items:
        original.expected(item)
    for hook in hooks:
        hook.remove()
    for layer, size in sizes.items():
        scale = (size / size.median().clamp(min=1e-6)).clamp(min=1) ** BALANCE
        layer.weight = torch.nn.Parameter(layer.weight * scale)
        layer.register_forward_pre_hook(partial(lambda by, _, inputs: inputs[0] * by, 1 / scale))


class _Graph(torch.nn.Module):
    """The model without its vocabulary's vectors, which go to a file. It is handed those of each text's tokens."""

    def __init__(self, original: Original, file: Path) -> None:
        super().__init__()
        self.original = original
        table = original.transformer.get_input_embeddings()
        self.width = table.embedding_dim
        with torch.no_grad(), file.open("wb") as vectors:
            for tokens in torch.arange(table.num_embeddings).split(10_000):
                vectors.write(table(tokens).half().numpy().tobytes())
        table.weight.data = table.weight.data[:1].clone()
        self._tables = [m for m in original.transformer.modules() if getattr(m, "weight", None) is table.weight]

    def forward(self, tokens: torch.Tensor, parts: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        for table in self._tables:  # A decoder asks for the same tokens in other places.
            table.forward = lambda wanted: vectors[0][(wanted[..., None] == tokens[0]).int().argmax(-1)]
        return self.original(tokens, parts)


def _trace(graph: _Graph, tokens: list[int], path: Path) -> None:
    original, transformer = graph.original, graph.original.transformer
    if transformer.config.model_type in ("bert", "xlm-roberta", "deberta-v2") and hasattr(transformer, "classifier"):
        # These classify by the first token alone, so the last layer need not finish the others.
        last = transformer.base_model.encoder.layer[-1].attention.output
        last.register_forward_pre_hook(lambda _, inputs: tuple(states[:, :1] for states in inputs))
    example, any_length = torch.tensor([tokens]), {1: torch.export.Dim.DYNAMIC}
    inputs = (example, torch.zeros_like(example), torch.zeros(1, len(tokens), graph.width))
    program = torch.onnx.export(graph.eval(), inputs, dynamic_shapes=(any_length,) * 3, optimize=False, verbose=False)
    facts = {"prompt": original.prompt, "max_tokens": str(original.max_tokens), "width": str(graph.width)}
    program.model.metadata_props.update(facts)
    program.save(path, external_data=True)


def _fold_constants(traced: Path, folded: Path) -> None:
    """DeBERTa projects its table of positions anew for each text, which takes longer than the text does."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{folded.name}.data")
    options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.InferenceSession(traced, options, ["CPUExecutionProvider"])


def _quantised(exact: Path, in_blocks: bool, in_seven_bits: bool) -> onnx.ModelProto:
    if in_blocks:
        quantiser = MatMulNBitsQuantizer(str(exact), 8, BLOCK, is_symmetric=True, accuracy_level=4)
        quantiser.process()
        return quantiser.model.model
    rounded = exact.with_name("rounded.onnx")
    quantize_dynamic(
        exact,
        rounded,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=in_seven_bits,
        use_external_data_format=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    return onnx.load(rounded)
