"""The pictures and targets that the face finder, the landmarker and the descriptor learn from."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.segmentation import inputs
from iris_desktop.segmentation.inputs import EYE_DISTANCE, LANDMARK_WINDOW, REGION_STRIDE, REGION_WINDOW
from iris_desktop.training.clutter import clutter
from iris_desktop.training.faces import light, portrayals, props
from iris_desktop.training.faces.photos import LIDS, LOOKALIKES, OTHER_CORNERS, Album, Photo
from iris_desktop.training.faces.portrayals import Cast, Portrayal, any_look, in_a_room
from iris_desktop.training.faces.sitters import any_sitter, shape_of
from iris_desktop.training.faces.stage import EYE_X, Stage, chained, similarity, transformed
from iris_desktop.training.scenes import CLOSED, NO_EYE, OPEN

FACE_SIZE = 64  # pixels of one of the face finder's training pictures
GROUP = 8  # people in one of the descriptor's samples, who share two rooms between them
MAX_DONORS = 3
# Pairs of views of one person, and how often each is drawn. Two views alike differ in expression.
VIEW_PAIRS = {("front", "front"): 0.6, ("front", "near"): 0.32, ("near", "near"): 0.08}


def _grey_clutter(rng: Generator, size: int, radius: float) -> Array:
    return cv2.cvtColor(clutter(rng, size, radius), cv2.COLOR_BGR2GRAY)


class Sampler:
    def __init__(self, album: Album) -> None:
        self._album, self._cast = album, Cast()
        album.average_sheet  # noqa: B018 (made here once, and not by every worker)

    def _any_photo(self, rng: Generator) -> Photo:
        return self._album.photos[rng.integers(len(self._album.photos))]

    def face(self, rng: Generator) -> tuple[Array, ...]:
        """A small scene, and per cell: is it the middle of a face, how much that counts, and where its eyes are."""
        size, (low, high) = 2 * FACE_SIZE, inputs.FACE_SPANS
        span = np.exp(rng.uniform(np.log(0.9 * low), np.log(1.1 * high)))
        span *= 1 if rng.random() < 0.75 else 2 ** rng.uniform(1.3, 4.6)  # too near, and for a coarser level or none
        angle, centre = rng.normal(0, rng.choice([0.1, 0.1, 0.35])), rng.uniform(0.15, 0.85, 2) * size
        matrix = similarity(2 * span / EYE_DISTANCE, angle, (EYE_X * (span > FACE_SIZE), 0), centre)
        matrix[:, 1] *= rng.uniform(0.85, 1.15)
        stage, eyes, kind = Stage.blank(matrix, size, size), np.array([(EYE_X, 0), (-EYE_X, 0)]), rng.random()
        backdrop = _grey_clutter(rng, size, rng.uniform(3, 25))
        if kind < 0.72:
            photo = self._any_photo(rng)
            eyes = np.array([photo.shape[corners, :2].mean(0) for corners in ([LIDS[0], LIDS[4]], OTHER_CORNERS)])
            stage = self._whole_head(rng, photo, stage, eyes, backdrop)
            eyes -= eyes.mean(0)
            eyes = transformed(eyes, matrix)
        elif kind < 0.8:
            portrayals.rendered(rng, stage, self._cast.pick(rng), 0, shut=rng.random() < 0.15)
            eyes = transformed(eyes, matrix)
        else:
            stage.canvas, span = backdrop, 0
        light.relight(rng, stage)
        if span and rng.random() < 0.75:
            props.dress(rng, stage)
        picture = light.shoot(rng, stage, stage.scale * rng.uniform(0.8, 2), (FACE_SIZE, FACE_SIZE))
        if rng.random() < 0.3:
            framed = light.within_frame(rng, stage, (0, 1), (rng.uniform(12, 35), rng.uniform(6, 30)))
            picture *= framed[::2, ::2]
        return inputs.face_input(picture), _face_target((eyes - 0.5) / 2, span, picture)

    @staticmethod
    def _whole_head(rng: Generator, photo: Photo, stage: Stage, eyes: Array, backdrop: Array) -> Stage:
        """The photo over a backdrop, with the point between its eyes at the stage's origin, and other clothes."""
        shifted = stage.matrix.copy()
        shifted[:, 2] -= stage.matrix[:, :2] @ eyes.mean(0)
        head = photo.staged(shifted, *stage.canvas.shape[::-1])
        x, y = stage.places
        stage.canvas = head.canvas
        stage.paint(props.material(rng, stage), stage.inside(y + 0.02 * x * x - rng.uniform(19, 26), 1))
        if rng.random() < 0.25:  # a beard
            chin = stage.inside(y - rng.uniform(7.5, 10), 1.5) * stage.inside(rng.uniform(4, 11) - np.abs(x), 2)
            stage.canvas *= 1 - chin * stage.inside(21 - y, 2) * rng.uniform(0.3, 0.9)
        beyond = np.maximum(head.foreign, stage.inside(np.abs(x) - 20, 2) * (y < 16))
        stage.paint(backdrop * rng.choice([0.5, 1, 1, 3]).item(), beyond * (rng.random() < 0.9))
        return stage

    def landmarks(self, rng: Generator) -> tuple[Array, ...]:
        """A view of one eye or of something else, `LANDMARK_OUTPUT` after the verdict, and the verdict."""
        window, slack = LANDMARK_WINDOW, rng.choice([0.25, 0.6, 1.0])
        zoom, angle = np.exp(np.clip(rng.normal(0, 0.2 * slack), -0.45, 0.45)), rng.normal(0, 0.28 * slack)
        centre = np.clip(rng.normal(0, (0.9 * slack, 0.6 * slack)), -1.9, 1.9) * window.scale + (window.x, window.y)
        matrix = similarity(2 * window.scale * zoom, angle, (EYE_X, 0), 2 * centre + 0.5)
        portrayal, verdict = self._any_eye(rng, Stage.blank(matrix, 2 * window.width, 2 * window.height))
        in_a_room(rng, portrayal)
        unit = 2 ** rng.uniform(np.log2(3.3), 4.5)
        picture = light.shoot(rng, portrayal.stage, unit, (window.width, window.height))
        if rng.random() < (0.45 if unit > 10 else 0.08):
            reach = rng.uniform(2, 6)
            picture *= light.within_frame(rng, portrayal.stage, (EYE_X, 0), (reach, 0.75 * reach))[::2, ::2]
        points = np.vstack([(EYE_X, 0), portrayal.iris[:2], portrayal.lids])
        points = ((transformed(points, matrix) - 0.5) / 2 - (window.x, window.y)) / window.scale
        nose_on_right = rng.random() < 0.5
        if not nose_on_right:
            picture, angle = cv2.flip(picture, 1), -angle
            points = points[[0, 1, 6, 5, 4, 3, 2, 9, 8, 7]] * (-1, 1)
        orbit, iris = (*points[0], np.log(zoom), angle), (*points[1], np.log(zoom * portrayal.iris[2]))
        target = np.array([nose_on_right, *orbit, *iris, *points[2:].ravel()], np.float32)
        return inputs.landmark_input(picture), target, np.array(verdict)

    def _any_eye(self, rng: Generator, stage: Stage) -> tuple[Portrayal, int]:
        size, kind, shut = len(stage.canvas), rng.random(), rng.random() < 0.22
        if kind < 0.5:
            sitter = any_sitter(rng, self._album)
            look = any_look(rng, str(rng.choice(["front", "front", "near"])), rng.random() < 0.5, shut)
            portrayal = portrayals.invented(rng, stage, sitter, look, self._album, shape_of(sitter, look))
            return portrayal, CLOSED if shut else OPEN
        if kind < 0.59:
            return portrayals.rendered(rng, stage, self._cast.pick(rng), int(rng.integers(2)), shut), (
                CLOSED if shut else OPEN
            )
        photo = self._any_photo(rng)
        portrayal = portrayals.photographed(photo, stage.matrix, size, size)
        if kind < 0.8:
            return portrayal, OPEN
        if kind < 0.86:
            _cover_eye(rng, portrayal.stage)
        elif kind < 0.95:
            spot = photo.shape[rng.choice(LOOKALIKES), :2] if rng.random() < 0.7 else rng.uniform((-16, 4), (16, 22))
            if rng.random() < 0.15:
                spot = rng.uniform((-16, -18), (16, -5))
            zoom = 2 ** rng.uniform(-0.2 if spot[1] < 3 else -0.8, 1)
            elsewhere = chained(similarity(zoom, 0, spot, (EYE_X, 0)), stage.matrix)
            stage.canvas = photo.staged(elsewhere, size, size).canvas
            return replace(portrayal, stage=stage), NO_EYE if spot[1] > 3 or spot[1] < -4 else -1
        else:
            portrayal.stage.canvas = _grey_clutter(rng, size, stage.scale * rng.uniform(0.5, 2))
        return portrayal, NO_EYE

    def regions(self, rng: Generator) -> tuple[Array, ...]:
        """Two views each of GROUP people: the inputs, what in them is foreign, and each person's donors.

        Every room serves half the views, so strangers share props, light, camera and gaze far more often than a
        person's two views do. Some strangers share their shape too.
        """
        rooms, views, donors = rng.integers(2**62, size=2), [], np.zeros((GROUP, MAX_DONORS), np.int64)
        drawn, alike, shapes = rng.random() < 0.07, rng.random() < 0.3, None
        maker = int(rng.integers(2**62)) if rng.random() < 0.35 else None
        habits = [any_look(rng, "front", False) for _ in rooms] if rng.random() < 0.5 else None
        for person in range(GROUP):
            seats = person % 2, (person + (rng.random() < 0.8)) % 2
            stages = [_region_stage(rng) for _ in range(2)]
            if drawn:
                face, side = self._cast.pick(rng), int(rng.integers(2))
                pair = [portrayals.rendered(rng, stage, face, side) for stage in stages]
                donors[person] = face.seed
            else:
                sitter, smiling = any_sitter(rng, self._album), rng.random() < 0.5
                if not alike or person == 0:
                    first, second = list(VIEW_PAIRS)[rng.choice(len(VIEW_PAIRS), p=list(VIEW_PAIRS.values()))]
                still_smiling = smiling if first != second and rng.random() < 0.6 else not smiling
                looks = [
                    replace(habits[seat], view=view, smiling=mood) if habits else any_look(rng, view, mood)
                    for seat, view, mood in zip(seats, (first, second), (smiling, still_smiling), strict=True)
                ]
                if not (alike and shapes):
                    shapes = [shape_of(sitter, look) for look in looks]
                pair = [
                    portrayals.invented(rng, stage, sitter, look, self._album, shape)
                    for stage, look, shape in zip(stages, looks, shapes, strict=True)
                ]
                donors[person] = np.resize(sitter.people, MAX_DONORS)
            views.append(
                [
                    _region_view(one, rooms[seat], maker if rng.random() < 0.85 else None)
                    for one, seat in zip(pair, seats, strict=True)
                ]
            )
        planes, foreign = (np.array([[view[part] for view in pair] for pair in views]) for part in range(2))
        return planes, foreign, donors


def _face_target(eyes: Array, span: float, picture: Array) -> Array:
    cells = np.arange(FACE_SIZE // inputs.FACE_STRIDE) * inputs.FACE_STRIDE + (inputs.FACE_STRIDE - 1) / 2
    grid = np.stack(np.meshgrid(cells, cells))
    target = np.zeros((6, cells.size, cells.size), np.float32)
    target[1] = 1
    if span:
        distance = np.abs(grid - eyes.mean(0)[:, None, None]).max(0)
        target[1, distance < max(9, 0.4 * span)] = 0
        columns, rows = np.rint(eyes).astype(int).T
        seen = eyes.min() >= 0 and eyes.max() < FACE_SIZE - 1 and picture[rows, columns].all()
        if seen and span < 1.15 * inputs.FACE_SPANS[1]:
            target[:2, distance < 5.5] = 1
            target[2:] = (eyes[..., None, None] - grid).reshape(4, cells.size, cells.size) / inputs.FACE_UNIT
    return target


def _cover_eye(rng: Generator, stage: Stage) -> None:
    """A card, often of the skin's own tone, which must not pass for a closed lid."""
    x, y = stage.places
    across, down = rng.uniform(1.4, 6), rng.uniform(1.1, 4)
    u, v = x - EYE_X + rng.uniform(-1, 1) * (across - 1.4), y + 0.2 + rng.uniform(-1, 1) * (down - 1.1)
    card = stage.inside(np.minimum(across - np.abs(u), down - np.abs(v)))
    skin = float(np.median(stage.canvas[::4, ::4])) * rng.uniform(0.8, 1.2)
    stage.cast_shadow(rng, card, 0.2)
    stage.paint(skin if rng.random() < 0.7 else props.material(rng, stage), card)


def _region_stage(rng: Generator) -> Stage:
    """Placed about as well as the landmarker places it, which is worse for an eye without its partner."""
    window, (zoom, angle) = REGION_WINDOW, rng.normal(0, rng.choice([0.035, 0.035, 0.07]), 2)
    centre = rng.normal(0, (0.16, 0.12)) * window.scale + (window.x, window.y)
    matrix = similarity(window.scale * np.exp(zoom), angle, (EYE_X, 0), centre)
    return Stage.blank(matrix, window.width, window.height)


def _region_view(portrayal: Portrayal, room: int, maker: int | None) -> tuple[Array, Array]:
    """`room` seeds the light, the props and the optics, and `maker` the camera's processing."""
    rng, stage = np.random.default_rng(room), portrayal.stage
    unit, reach, cropped = 2 ** rng.uniform(np.log2(3.8), 5), rng.uniform(2.4, 5.5), rng.random()
    camera, frame = rng.spawn(2)
    in_a_room(rng, portrayal)
    picture = light.shoot(camera, stage, unit, stage.canvas.shape[::-1])
    if maker is not None:
        picture = light.retouch(np.random.default_rng(maker), picture)
    if cropped < (0.5 if unit > 12 else 0.03):
        picture *= light.within_frame(frame, stage, (EYE_X, -0.2), (reach, 0.75 * reach))
    foreign = np.maximum(stage.foreign, picture == 0)
    small = cv2.resize(foreign, None, fx=1 / REGION_STRIDE, fy=1 / REGION_STRIDE, interpolation=cv2.INTER_AREA)
    return inputs.region_input(picture), np.minimum(2 * small, 1)
