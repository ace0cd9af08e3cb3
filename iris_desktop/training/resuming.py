"""Loads an exported network back into PyTorch, so that training can go on from the shipped weights."""

from pathlib import Path

import onnx  # type: ignore[import-not-found]
import torch
from torch import Tensor, nn


def _pass_through(bias: Tensor, norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    """Give a batch norm the statistics of these inputs, and the scale and shift with which it only adds `bias`."""
    assert norm.running_mean is not None and norm.running_var is not None
    variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
    norm.running_mean.copy_(mean)
    norm.running_var.copy_(variance)
    norm.weight.copy_((variance + norm.eps).sqrt())
    norm.bias.copy_(mean + bias)


@torch.no_grad()
def load_exported(network: nn.Module, path: Path, pictures: Tensor) -> None:
    """For the finders and the segmenter. Export folds each batch norm into the convolution before it.

    `pictures` are typical inputs, from which the norms get their statistics back.
    """
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    exported = iter([node for node in graph.node if node.op_type == "Conv"])
    pending_biases: list[Tensor] = []

    def fill_convolution(convolution: nn.Conv2d, _: tuple[Tensor]) -> None:
        weight, bias = (stored[name] for name in next(exported).input[1:])
        convolution.weight.copy_(weight)
        if convolution.bias is None:
            pending_biases.append(bias)
        else:
            convolution.bias.copy_(bias)

    def fill_norm(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        _pass_through(pending_biases.pop(), norm, inputs)

    # The graph lists its convolutions in the order in which they run, so each is filled as its turn comes.
    hooks = []
    for module in network.modules():
        if isinstance(module, nn.Conv2d):
            hooks.append(module.register_forward_pre_hook(fill_convolution))
        elif isinstance(module, nn.BatchNorm2d):
            hooks.append(module.register_forward_pre_hook(fill_norm))
    network.eval()(pictures)
    for hook in hooks:
        hook.remove()
