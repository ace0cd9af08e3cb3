"""Names for the kinds of array that stages hand to each other.

Coordinates are pixels of the upright picture, x to the right and y down, with pixel centres at whole numbers.
Angles are radians from the +x axis towards +y.
"""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
type Picture = NDArray[Any]  # height x width x 3, uint8, blue-green-red
type Mask = NDArray[Any]  # height x width, bool
