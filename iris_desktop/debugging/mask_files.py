"""Reads an iris mask as other tools save it: binary either way round, soft-edged, or with several classes."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask, Picture
from iris_desktop.capture.pictures import read_picture
from iris_desktop.capture.source import SourceError

type Colour = tuple[int, int, int]  # red, green, blue

SOLID = np.ones((5, 5), np.uint8)  # a class fills at least this patch somewhere, which the steps of a soft edge do not
MAX_CLASSES = 16  # a file with more colours than this was smoothed or compressed
COMPRESSION_NOISE = 24  # levels, within which such a file's colours are one class
BACKGROUND_SHARE = 0.9  # of the picture's edge; a bright class that covers more is not iris


class WhichClassError(SourceError):
    """Nothing says which of a mask's classes is the iris."""

    def __init__(self, problem: str, classes: Mapping[Colour, float]) -> None:
        self.classes = {colour: f"{class_name(colour)} ({share:.1%})" for colour, share in classes.items()}
        super().__init__(f"{problem} Say which is iris with --iris-class: {', '.join(self.classes.values())}.")


def class_name(colour: Colour) -> str:
    return str(colour[0]) if len(set(colour)) == 1 else bytes(colour).hex()


def class_named(name: str) -> Colour:
    """From a grey level, or a colour as six hexadecimal digits."""
    digits = name.removeprefix("#")
    try:
        red, green, blue = bytes.fromhex(digits) if len(digits) == 6 else bytes([int(name)] * 3)
    except ValueError:
        raise SourceError(f"'{name}' is not a grey level from 0 to 255, or a colour such as 00ff00.") from None
    return red, green, blue


def _colours_in(picture: Picture, where: Array) -> list[Colour]:
    """Commonest first."""
    colours, counts = np.unique(picture[where] @ (1, 2**8, 2**16), return_counts=True)
    return [(packed >> 16, packed >> 8 & 255, packed & 255) for packed in colours[np.argsort(-counts)].tolist()]


def _apart(colour: Colour, other: Colour) -> int:
    return max(abs(first - second) for first, second in zip(colour, other, strict=True))


def _classes(picture: Picture) -> tuple[list[Colour], int]:
    """The colours that fill solid areas, and how far a pixel may differ from its class."""
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, SOLID)
    on_edges = _colours_in(picture, ~_of_colour(steps, (0, 0, 0), 0))
    tolerance = COMPRESSION_NOISE if len(on_edges) > MAX_CLASSES else 0
    solid = _of_colour(steps, (0, 0, 0), tolerance)
    run_starts = solid.copy()  # a solid run has one colour, so its first pixel serves for the rest
    run_starts[:, 1:] &= ~solid[:, :-1]
    classes: list[Colour] = []
    for colour in _colours_in(picture, run_starts):
        if all(_apart(colour, other) > 2 * tolerance for other in classes):
            classes.append(colour)
        if len(classes) > MAX_CLASSES:
            break
    return sorted(classes), tolerance


def _of_colour(picture: Picture, colour: Colour, tolerance: float) -> Mask:
    levels = np.array(colour[::-1], float)
    return cv2.inRange(picture, levels - tolerance, levels + tolerance) > 0


def _binary(picture: Picture) -> Mask:
    blue, green, red = cv2.split(picture)
    grey = np.maximum(np.maximum(blue, green), red)
    bright = grey > (int(grey.min()) + int(grey.max())) // 2
    edge = np.concatenate([bright[0], bright[-1], bright[:, 0], bright[:, -1]])
    return ~bright if edge.mean() > BACKGROUND_SHARE else bright


def read_mask(path: Path, shape: tuple[int, ...], iris_class: Colour | None = None) -> Mask:
    """`shape` is its picture's. Of two classes the iris is the brighter, unless that one is the background."""
    try:
        picture = read_picture(path)
    except SourceError as error:
        raise SourceError(f"{path}: {error}") from error
    height, width = picture.shape[:2]
    if (height, width) != shape[:2]:
        raise SourceError(f"{path} is {width} x {height}, but the picture is {shape[1]} x {shape[0]}.")
    classes, tolerance = _classes(picture)
    if len(classes) > MAX_CLASSES:
        raise SourceError(f"{path} has more than {MAX_CLASSES} classes, so it is not a mask.")
    if len(classes) < 2 or (len(classes) == 2 and iris_class is None):
        return _binary(picture)
    if iris_class is None:
        problem = f"{path} has {len(classes)} classes."
    elif own := next((colour for colour in classes if _apart(colour, iris_class) <= tolerance), None):
        # Smoothed edges are cut halfway to the nearest other class.
        halfway = min(_apart(own, other) for other in classes if other != own) // 2
        return _of_colour(picture, own, halfway if tolerance else 0)
    else:
        problem = f"{path} has no class {class_name(iris_class)}."
    raise WhichClassError(problem, {one: float(_of_colour(picture, one, tolerance).mean()) for one in classes})
