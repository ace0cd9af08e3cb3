"""What hides the iris: lids, lashes and glints."""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Mask
from iris_desktop.segmentation.outline import Outline
from iris_desktop.segmentation.pyramid import Region

LASH_LOGIT = -0.5  # these two balance lash and glint pixels caught against clean iris kept, on rendered eyes
GLINT_LOGIT = -3.0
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


def find_occlusion(region: Region, outline: Outline) -> Occlusion:
    opening, lashes, glints = (
        outline.crop.transfer(outline.layers[name], region, outside=-9) for name in ("opening", "lashes", "glints")
    )
    burnt = cv2.inRange(region.pixels, np.full(3, BURNT_LEVEL), np.full(3, 255)) > 0
    within = outline.crop.transfer(outline.layers["disc"], region, outside=-9) > 6
    return Occlusion(opening < 0, lashes > LASH_LOGIT, (glints > GLINT_LOGIT) | (burnt & within))
