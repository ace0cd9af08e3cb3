"""The three networks that read a face at sitting distance, and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from iris_desktop.methods.eye_region import CELL, CELL_SHARE, DISAGREEMENT, SHIFT, neighbourhoods, shift_costs
from iris_desktop.segmentation.inputs import LANDMARK_OUTPUT, REGION_CHANNELS, REGION_STRIDE, REGION_WINDOW
from iris_desktop.training.networks import Finder, layer
from iris_desktop.training.scenes import NO_EYE, OPEN

ROWS, COLUMNS = REGION_WINDOW.height // REGION_STRIDE, REGION_WINDOW.width // REGION_STRIDE
THRESHOLD_SPREADS = 7.0  # about where the threshold for a name lies above the mean stranger


class FaceFinder(Finder):
    """Per cell, the logit of a face and the offsets of its two eyes."""

    def __init__(self) -> None:
        super().__init__(depth=4, values=4)


class Landmarker(nn.Sequential):
    """Gives `LANDMARK_OUTPUT` for one eye."""

    def __init__(self) -> None:
        super().__init__(
            layer(3, 16, 2, 4),
            layer(16, 16),
            layer(16, 32, 2),
            layer(32, 32),
            layer(32, 64, 2),
            layer(64, 64),
            layer(64, 64),
            layer(64, 96, 2),
            layer(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 16, 160),
            nn.ReLU(inplace=True),
            nn.Linear(160, LANDMARK_OUTPUT["lids"].stop),
        )

    def loss(self, pictures: Tensor, target: Tensor, verdict: Tensor) -> Tensor:
        """A verdict of -1 is a place so near an eye that either answer would do."""
        output = self(pictures).float()
        wanted = functional.pad(target, (LANDMARK_OUTPUT["verdict"].stop, 0))
        errors = functional.smooth_l1_loss(output, wanted, beta=0.02, reduction="none")
        nose, orbit, iris, lids = (LANDMARK_OUTPUT[name] for name in ("nose", "orbit", "iris", "lids"))
        side = functional.binary_cross_entropy_with_logits(output[:, nose], wanted[:, nose], reduction="none")[:, 0]
        placed = errors[:, orbit] @ output.new_tensor([1, 1, 3, 3]) + 0.25 * errors[:, lids].sum(1) + 0.5 * side
        looking = errors[:, iris] @ output.new_tensor([1.5, 1.5, 2])
        judged = functional.cross_entropy(output[:, :3], verdict, ignore_index=-1, label_smoothing=0.002)
        return judged + (placed * (verdict > NO_EYE) + looking * (verdict == OPEN)).mean()


class Descriptor(nn.Module):
    """Per sample of the eye region: a direction that describes it, and logits of confidence and of being foreign."""

    def __init__(self) -> None:
        super().__init__()
        width, channels = 48, REGION_CHANNELS
        self.stem = nn.Sequential(layer(3, 16, 2, 4), layer(16, 16), layer(16, width, 2))
        self.place = nn.Parameter(torch.zeros(1, width, ROWS, COLUMNS))
        self.fine = nn.Sequential(layer(width, width), layer(width, width))
        self.middle = nn.Sequential(layer(width, 64, 2), layer(64, 64))
        self.coarse = nn.Sequential(layer(64, 96, 2), layer(96, 96), nn.Conv2d(96, 64, 1))
        self.rise = nn.Sequential(layer(64, 64), nn.Conv2d(64, width, 1))
        self.joined = layer(width, width)
        self.describe = nn.Sequential(nn.Conv2d(width, channels, 1, bias=False), nn.BatchNorm2d(channels, affine=False))
        self.judge = nn.Conv2d(width, 2, 1)
        self.gains = nn.Parameter(torch.zeros(2))  # logarithms, for the full comparison and the rough one

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(self.stem(planes) + self.place)
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.coarse(middle), scale_factor=2)
        joined = self.joined(fine + functional.interpolate(self.rise(middle), scale_factor=2))
        return self.describe(joined), self.judge(joined)

    def loss(self, planes: Tensor, foreign: Tensor, donors: Tensor) -> Tensor:
        """The first view of each person is compared with the second view of everyone."""
        directions, logits = (output.float() for output in self(planes.flatten(0, 2)))
        masking = functional.binary_cross_entropy_with_logits(logits[:, 1], foreign.flatten(0, 2).float())
        weights = torch.sigmoid(logits[:, :1]) * torch.sigmoid(-logits[:, 1:]).detach()
        unit = functional.normalize(directions, dim=1)
        probes = functional.pad(unit[::2], (0, 0, 0, 0, 0, 1), value=-DISAGREEMENT) * weights[::2]
        templates = functional.pad(unit[1::2], (0, 0, 0, 0, 0, 1), value=1) * weights[1::2]
        pooled = functional.normalize(functional.avg_pool2d(unit * weights, CELL).flatten(1), dim=1)
        donors = donors.flatten(0, 1)
        strangers = (donors[:, None, :, None] != donors[None, :, None, :]).flatten(2).all(2)
        scores = evidence(probes, templates)
        full = _contrast(scores * (0.3 * self.gains[0].exp()), strangers)
        rough = _contrast((pooled[::2] @ pooled[1::2].T).float() * (25 * self.gains[1].exp()), strangers)
        return 10 * _shortfall(scores, strangers) + 0.15 * (full + rough) + 5 * masking


def evidence(probes: Tensor, templates: Tensor) -> Tensor:
    """`methods.eye_region.cell_evidence`, summed, for all pairs and with gradients."""
    reach, count = CELL + 2 * SHIFT, len(probes)
    padded = functional.pad(probes, (SHIFT,) * 4)
    rows = torch.stack([padded[:, :, top : top + reach] for top in range(0, ROWS, CELL)], 1)
    reaches = torch.stack([rows[..., left : left + reach] for left in range(0, COLUMNS, CELL)], 2).flatten(1, 3)
    cells = templates.unflatten(2, (-1, CELL)).unflatten(4, (-1, CELL)).permute(2, 4, 0, 1, 3, 5).flatten(0, 2)
    groups = len(cells) // count
    alike = functional.conv2d(reaches.contiguous(memory_format=torch.channels_last), cells, groups=groups)
    shared = alike.new_tensor(neighbourhoods()) @ alike.permute(0, 2, 3, 1).reshape(-1, groups, count)
    kept = shared.view(count, -1, groups, count) * alike.new_tensor(1 - shift_costs())[:, None, None]
    best = kept.max(1).values.float()
    return (best * (1 + best.relu()) * CELL_SHARE).sum(1)


def _shortfall(scores: Tensor, strangers: Tensor) -> Tensor:
    """How far true pairs fall short of a threshold, which lies far beyond any stranger that one batch can hold."""
    share = strangers / strangers.sum()
    beyond = scores - (scores * share).sum()
    spread = (beyond.relu() ** 3 * share).sum() ** (1 / 3)  # 0.93 standard deviations, or more if the tail is heavy
    return functional.softplus(THRESHOLD_SPREADS - beyond.diagonal() / spread).log1p().mean()


def _contrast(scores: Tensor, strangers: Tensor) -> Tensor:
    """Each true pair must beat every pair of strangers in the batch, as one threshold has to serve all pictures."""
    true, false = scores.diagonal(), scores.masked_fill(~strangers, -1e4)
    own_row = torch.logaddexp(false.logsumexp(0), false.logsumexp(1))
    return functional.softplus(false.logsumexp((0, 1)) - true).mean() + functional.softplus(own_row - true).mean()
