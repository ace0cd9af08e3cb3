"""Someone at a desk, as a webcam shows them: rendered, or from a real portrait."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from iris_desktop.arrays import Picture
from iris_desktop.benchmarks.inputs import RATE
from iris_desktop.capture.pictures import files_under, is_video, read_picture
from iris_desktop.errors import IrisError
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.locate import locate_eyes
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.synthetic.acting import cooperating
from iris_desktop.synthetic.face import Face, film, random_face

type Size = tuple[int, int]
GRAIN = 2.0  # grey levels of noise on a portrait, so that no two frames are the same


@dataclass(frozen=True)
class Sitter:
    frame: Callable[[Size, float, int], Picture]  # from the frame's size, the limbus radius and the frame's number
    blinks: bool


def _rendered_frame(face: Face, size: Size, radius: float, index: int) -> Picture:
    return film(face, cooperating(index / RATE, size, radius), size, index)


def _portrait_frame(portrait: Picture, between_eyes: Circle, size: Size, radius: float, index: int) -> Picture:
    """The portrait sways as a rendered sitter does. Its edges are drawn out to fill the frame."""
    stance = cooperating(index / RATE, size, radius)
    shrink = min(1.0, 1.5 * radius / between_eyes.r)  # first, since a warp alone would alias
    source = cv2.resize(portrait, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    place = between_eyes.mapped(shrink, 0, 0)
    zoom = stance.radius / place.r
    matrix = np.array([[zoom, 0, stance.x - zoom * place.x], [0, zoom, stance.y - zoom * place.y]])
    picture = cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    grain = np.random.default_rng(index).standard_normal((*picture.shape[:2], 1), np.float32) * GRAIN
    return cv2.add(picture, grain.repeat(3, axis=2), dtype=cv2.CV_8U)


def rendered_sitters(count: int) -> list[Sitter]:
    return [Sitter(partial(_rendered_frame, random_face(5000 + at)), blinks=True) for at in range(count)]


def portrait_sitters(folder: Path, count: int) -> list[Sitter]:
    """Of up to `count` pictures spread through the folder, those that show two eyes."""
    files = [file for file in files_under(folder) if not is_video(file)]
    sitters = []
    for file in files[:: max(1, len(files) // count)][:count]:
        portrait = read_picture(file)
        eyes = [outline.limbus.xyr for outline in locate_eyes(Pyramid(portrait))]
        if len(eyes) == 2:
            sitters.append(Sitter(partial(_portrait_frame, portrait, Circle(*np.mean(eyes, axis=0))), blinks=False))
    if not sitters:
        raise IrisError(f"{folder} has no portraits of one face with both eyes in view.")
    return sitters
