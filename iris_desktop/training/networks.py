"""The two networks that read an iris, and their losses."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from iris_desktop.segmentation.inputs import LAYERS, VERDICTS

LAYER_WEIGHTS = (1.0, 1.5, 3.0, 1.0, 1.0)  # the pupil is small, and the code depends on it most
MISS_COST = (1.0, 1.0, 1.0, 3.0, 3.0)  # a lash or glint left in does more harm than iris masked out
# How much more a pixel counts on the iris than off it. Only there do lids, lashes and glints change the mask.
IRIS_EMPHASIS = (1.0, 0.0, 0.0, 1.5, 1.5)


def layer(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def cell_loss(output: Tensor, target: Tensor) -> Tensor:
    """Per cell, `output` is a logit and then values; `target` is presence, its weight, and then those values."""
    present, weight = target[:, 0], target[:, 1]
    found = functional.binary_cross_entropy_with_logits(output[:, 0], present, weight, reduction="sum")
    placed = functional.smooth_l1_loss(output[:, 1:], target[:, 2:], beta=0.05, reduction="none").sum(1)
    return (found + 2 * (placed * present).sum()) / len(output)


class Finder(nn.Sequential):
    """Fully convolutional: per cell, a logit and then `values`. An iris's are its offset and its log radius."""

    def __init__(self, depth: int = 2, values: int = 3) -> None:
        super().__init__(
            layer(3, 16, 2, 4),
            layer(16, 32, 2),
            layer(32, 32),
            layer(32, 48, 2),
            *(layer(48, 48) for _ in range(depth)),
            nn.Conv2d(48, 1 + values, 1),
        )

    def loss(self, pictures: Tensor, target: Tensor) -> Tensor:
        return cell_loss(self(pictures).float(), target)


class Segmenter(nn.Module):
    """A U-Net that gives the logits of each layer at the crop's resolution, and of each verdict."""

    def __init__(self) -> None:
        super().__init__()
        widths = (16, 32, 48, 64, 96)
        self.down = nn.ModuleList([nn.Sequential(layer(3, widths[0], 2, 4), layer(widths[0], widths[0]))])
        self.down.extend(nn.Sequential(layer(a, b, 2), layer(b, b)) for a, b in pairwise(widths))
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in pairwise(widths[::-1]))
        self.up = nn.ModuleList(layer(width, width) for width in widths[-2::-1])
        self.layers = nn.Conv2d(widths[0], 4 * len(LAYERS), 1)
        self.verdict = nn.Sequential(layer(widths[-1], 64), nn.AdaptiveAvgPool2d(1), nn.Conv2d(64, len(VERDICTS), 1))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        """Each layer comes as four half-size planes, one per pixel of a 2 x 2 block."""
        features, skips = crops, []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        verdict = self.verdict(features).flatten(1)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            features = stage(functional.interpolate(narrow(features), scale_factor=2) + skip)
        return self.layers(features), verdict

    def loss(self, crops: Tensor, maps: Tensor, trust: Tensor, verdict: Tensor) -> Tensor:
        logits, verdict_logits = self(crops)
        wanted = functional.pixel_unshuffle(maps, 2).contiguous(memory_format=torch.channels_last) / 255
        miss_cost = trust.new_tensor(MISS_COST).repeat_interleave(4)[:, None, None]
        errors = functional.binary_cross_entropy_with_logits(
            logits.float(), wanted, pos_weight=miss_cost, reduction="none"
        )
        disc = 4 * LAYERS.index("disc")
        emphasis = trust.new_tensor(IRIS_EMPHASIS).repeat_interleave(4)[:, None, None]
        errors = errors * (1 + emphasis * wanted[:, disc : disc + 1])
        weights = (trust * trust.new_tensor(LAYER_WEIGHTS)).repeat_interleave(4, 1) / 4
        drawn = (errors.mean((2, 3)) * weights).sum(1).mean()
        return drawn + 0.25 * functional.cross_entropy(verdict_logits.float(), verdict, label_smoothing=0.002)
