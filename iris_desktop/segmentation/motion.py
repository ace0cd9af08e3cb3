"""Tells an empty room at rest from one that somebody is entering."""

import cv2

from iris_desktop.arrays import Array, Picture

GLIMPSE = (128, 72)  # pixels; the smallest face that can be found covers about ten across
CHANGE = 12  # grey levels in any of them; a dim webcam's noise, once smoothed, stays under this


class Motion:
    def __init__(self) -> None:
        self._glimpse: Array | None = None  # at the last change, so that a slow one adds up
        self._changed_at = 0.0

    def seconds_at_rest(self, picture: Picture, time: float) -> float:
        glimpse = cv2.blur(cv2.cvtColor(cv2.resize(picture, GLIMPSE), cv2.COLOR_BGR2GRAY), (3, 3))
        if self._glimpse is None or cv2.absdiff(glimpse, self._glimpse).max() > CHANGE:
            self._glimpse, self._changed_at = glimpse, time
        return time - self._changed_at
