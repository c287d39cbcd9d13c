import pytest
import torch

from agent.inference.quantising import Int8Linear, is_fast

pytestmark = pytest.mark.skipif(not is_fast(), reason="8-bit kernels need x86 with AVX2")


@pytest.fixture
def layer_and_inputs():
    torch.manual_seed(0)
    inputs = torch.randn(2, 20, 256)
    inputs[..., 7] *= 300
    return torch.nn.Linear(256, 128), inputs


@torch.inference_mode()
def test_an_outsize_feature_does_not_round_the_others_away(layer_and_inputs):
    layer, inputs = layer_and_inputs
    quantised = Int8Linear(layer, inputs.abs().amax((0, 1)))
    assert (quantised(inputs) - layer(inputs)).abs().max() < 0.05


@torch.inference_mode()
def test_a_result_does_not_depend_on_the_rest_of_the_batch(layer_and_inputs):
    layer, inputs = layer_and_inputs
    quantised = Int8Linear(layer, inputs.abs().amax((0, 1)))
    beside_a_giant = quantised(torch.stack([inputs[0], 1000 * inputs[1]]))
    assert torch.allclose(beside_a_giant[0], quantised(inputs[0]), atol=1e-3)
