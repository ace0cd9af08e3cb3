"""What hides the iris: lids, lashes and glints."""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask
from iris_desktop.segmentation.outline import CLOSE_RADIUS, Outline
from iris_desktop.segmentation.pyramid import Region
from iris_desktop.segmentation.texture import is_coloured

# The next six balance lash, hair and glint pixels caught against clean iris kept, on rendered eyes; and were checked
# on overlays of the real colour sets.
SMOOTH_LASH_LOGIT = 0.8  # needed where the picture shows no strand, and a shadow is as likely
STRAND_LASH_LOGIT = -3.5  # needed on a clear strand
STRAND = (0.7, 2.0)  # times the iris's mean fine detail, over which a line goes from no strand to a clear one
SURE_GLINT_LOGIT = -1.0
FRINGE_GLINT_LOGIT = -3.3  # needed near a sure glint; by itself, so faint a response is mostly a pale iris's pattern
FRINGE = 1 / 32  # of the crop's side, which counts as near
GREY_LASH_LOGIT = 0.25  # in infrared, lashes are plain to the network, and seeking strands only costs matches
LIMBUS_LOGIT = 3.0  # the disc's logit is nearer zero than this along the limbus, whose dark ring is no strand
COLOUR_STEP = 8  # pixels of the crop between those that are read to tell colour from grey; 256 are plenty
BURNT_LEVEL = 250  # every channel at least this bright holds no texture, whatever the network says


@dataclass(frozen=True)
class Occlusion:
    """Masks over an eye's region."""

    lids: Mask
    lashes: Mask
    glints: Mask

    @property
    def clear(self) -> Mask:
        return ~(self.lids | self.lashes | self.glints)


def _smoothed(logits: Array) -> Array:
    """The network gives each pixel of a 2 x 2 block its own bias, which stripes a mask where it is unsure."""
    return cv2.GaussianBlur(logits, (3, 3), 0)


def _strands(outline: Outline) -> Array:
    """Over the crop: 1 on thin lines that stand out from the iris's own pattern, falling to 0 where it is smooth."""
    grey = cv2.cvtColor(outline.crop.pixels, cv2.COLOR_BGR2GRAY)
    lines = cv2.absdiff(grey, cv2.medianBlur(grey, 5))
    lines[np.abs(outline.layers["disc"]) < LIMBUS_LOGIT] = 0
    iris = (outline.layers["disc"] > 0) & (outline.layers["opening"] > 0)
    usual = cv2.mean(lines, iris.view(np.uint8))[0] + 0.5
    strength = cv2.GaussianBlur(lines.astype(np.float32), (3, 3), 0) / usual
    return np.clip((strength - STRAND[0]) / (STRAND[1] - STRAND[0]), 0, 1)


def _lashes(outline: Outline) -> Array:
    """Positive on lashes and hair. The network knows roughly where they lie, and the picture shows each strand."""
    logits = _smoothed(outline.layers["lashes"])
    if outline.limbus.r < CLOSE_RADIUS:
        return logits - SMOOTH_LASH_LOGIT
    if not is_coloured(outline.crop.pixels[::COLOUR_STEP, ::COLOUR_STEP]):
        return logits - GREY_LASH_LOGIT
    needed = SMOOTH_LASH_LOGIT + (STRAND_LASH_LOGIT - SMOOTH_LASH_LOGIT) * _strands(outline)
    return logits - needed


def _glints(outline: Outline) -> Array:
    """Positive on sure glints and their fringes."""
    logits = _smoothed(outline.layers["glints"])
    reach = round(FRINGE * len(logits))
    nearby_peak = cv2.dilate(logits, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
    return np.minimum(logits - FRINGE_GLINT_LOGIT, nearby_peak - SURE_GLINT_LOGIT)


def find_occlusion(region: Region, outline: Outline) -> Occlusion:
    margins = [outline.layers[name] for name in ("opening", "lashes", "glints")]
    if not outline.sketched:
        margins = [_smoothed(margins[0]), _lashes(outline), _glints(outline)]
    opening, lashes, glints = (outline.crop.transfer(margin, region, outside=-9) for margin in margins)
    burnt = cv2.inRange(region.pixels, np.full(3, BURNT_LEVEL), np.full(3, 255)) > 0
    within = outline.crop.transfer(outline.layers["disc"], region, outside=-9) > 6
    return Occlusion(opening < 0, lashes > 0, (glints > 0) | (burnt & within))
