"""Draws one upright eye onto skin, and says exactly where its parts are."""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.synthetic.anatomy import Anatomy, Glint, Pose

EYEBALL_RADIUS = 2.05  # limbus radii: 12 mm against 5.85 mm
REACH = (3.2, 2.2)  # limbus radii from the middle that lids and lashes can touch, across and down
SUBPIXEL_BITS = 4
CRESCENT_TINT = (0.55, 0.47, 0.4)  # of the sclera's colour: blue-grey, as thin sclera is over a dark iris
# A reflection hides the iris once it adds this share of the iris's own light, and so outweighs its pattern.
HIDING_SHARE = 0.6
HIDING_LIGHT = (0.05, 0.2)  # of white: less is lost in noise on any iris, and more hides even a pale one


@dataclass(frozen=True)
class Truth:
    """Where a rendered eye's parts are. Maps cover `window` of the canvas and run from 0 to 1."""

    window: tuple[slice, slice]
    limbus: tuple[float, float, float]
    pupil: tuple[float, float, float]
    maps: Array  # height x width x (opening, iris disc, pupil, lashes, glints)

    def full_maps(self, shape: tuple[int, ...]) -> Array:
        maps = np.zeros((shape[0], shape[1], 5), np.float32)
        maps[self.window] = self.maps
        return maps


@dataclass(frozen=True)
class Patch:
    """The part of a canvas around an eye, with each column's and row's position in limbus radii."""

    window: tuple[slice, slice]
    u: Array
    v: Array
    radius: float

    @classmethod
    def around(cls, canvas: Array, x: float, y: float, radius: float, reach: tuple[float, float]) -> Patch:
        left, right = np.clip(
            [x - reach[0] * radius, x + reach[0] * radius], (0, 1), (canvas.shape[1] - 1, canvas.shape[1])
        )
        top, bottom = np.clip(
            [y - reach[1] * radius, y + reach[1] * radius], (0, 1), (canvas.shape[0] - 1, canvas.shape[0])
        )
        u = (np.arange(int(left), int(right)) - x) / radius
        v = (np.arange(int(top), int(bottom)) - y) / radius
        window = np.s_[int(top) : int(bottom), int(left) : int(right)]
        return cls(window, u[None].astype(np.float32), v[:, None].astype(np.float32), float(radius))

    def inside(self, distance: Array, softness: float = 0.0) -> Array:
        """1 where a signed distance is positive, with an edge at least one pixel wide."""
        return np.clip(distance / max(softness, 1 / self.radius) + 0.5, 0, 1)

    def strokes(self, curves: Array, width: float) -> Array:
        """Coverage of thin curves, given as count x points x (u, v)."""
        layer = np.zeros((self.v.size, self.u.size), np.uint8)
        points = (curves - (self.u[0, 0], self.v[0, 0])) * self.radius * 2**SUBPIXEL_BITS
        pixels = width * self.radius
        thickness = max(1, int(pixels))
        cv2.polylines(layer, list(points.astype(np.int32)), False, 255, thickness, cv2.LINE_AA, SUBPIXEL_BITS)
        return layer.astype(np.float32) * (min(1.0, pixels) / 255)


def blend(picture: Array, colour: Array, alpha: Array) -> None:
    """Paint a colour, or a picture of the same size, over `picture` in place."""
    alpha = np.ascontiguousarray(np.broadcast_to(alpha, picture.shape[:2]), np.float32)
    if colour.ndim == 1:
        colour = _tinted(np.ones_like(alpha), colour)
    picture[:] = cv2.blendLinear(colour, picture, alpha, 1 - alpha)


def _tinted(shade: Array, colour: Array) -> Array:
    return cv2.merge([shade * float(channel) for channel in colour])


def shade(picture: Array, factor: Array) -> None:
    picture *= cv2.merge([factor.astype(np.float32, copy=False)] * 3)


def draw_eye(canvas: Array, x: float, y: float, radius: float, anatomy: Anatomy, pose: Pose) -> Truth:
    """Draw an eye whose opening is centred at (x, y) on a float32 canvas of skin."""
    patch = Patch.around(canvas, x, y, radius, REACH)
    picture = canvas[patch.window].copy()
    upper, lower = (edge.astype(np.float32) for edge in anatomy.lids.edges(patch.u, pose.openness))
    below_upper, above_lower = patch.v - upper, lower - patch.v
    opening = patch.inside(np.minimum(below_upper, above_lower), 0.04) * np.clip((lower - upper) * patch.radius, 0, 1)

    ball = _sclera(patch, anatomy)
    disc, pupil, pupil_centre = _draw_iris(ball, patch, anatomy, pose)
    shadow = np.exp(-np.abs(below_upper) / 0.3) + 0.3 * np.exp(-np.abs(above_lower) / 0.08)
    shade(ball, 1 - anatomy.lid_shadow * np.minimum(shadow, 1.1))
    if pose.shadow:
        shade(ball, pose.shadow.light(patch.u, below_upper, disc, anatomy.lids.half_width))
    glints = _draw_glints(ball, patch, pose)
    if pose.reflections:
        glints = np.maximum(glints, _draw_reflections(ball, patch, anatomy, pose))

    _draw_lids(picture, patch, anatomy, pose, below_upper, above_lower)
    blend(picture, ball, opening)
    blend(picture, np.ones(3), _tear_line(patch, anatomy, pose))
    lashes = _lashes(patch, anatomy, pose)
    blend(picture, anatomy.hair + anatomy.lash_sheen, lashes)
    canvas[patch.window] = picture

    near_opening = patch.inside(np.minimum(below_upper, above_lower) + 0.08)
    mean_radius = radius * _foreshortening(pose) ** 0.5
    return Truth(
        patch.window,
        (x + pose.gaze[0] * radius, y + pose.gaze[1] * radius, mean_radius),
        (x + pupil_centre[0] * radius, y + pupil_centre[1] * radius, mean_radius * pose.pupil_ratio),
        cv2.merge([opening, disc, pupil, lashes * near_opening, glints * opening]),
    )


def _foreshortening(pose: Pose) -> float:
    return float(np.sqrt(1 - min(0.6, (np.hypot(*pose.aim) / EYEBALL_RADIUS) ** 2)))


def _sclera(patch: Patch, anatomy: Anatomy) -> Array:
    rng = np.random.default_rng(anatomy.seed)
    t = np.minimum(np.abs(patch.u) / anatomy.lids.half_width, 1)
    ball = _tinted((1 - rng.uniform(0.1, 0.5) * t**2) * (1 - 0.04 * np.minimum(patch.v**2, 4)), anatomy.sclera)
    flesh = anatomy.skin * (anatomy.skin / anatomy.skin.max()) ** 0.7 * 0.85
    starts = rng.uniform((-2.5, -1), (2.5, 1), (24, 1, 2))
    veins = patch.strokes(starts + np.cumsum(rng.normal(0, (0.12, 0.06), (24, 7, 2)), axis=1), 0.012)
    caruncle = np.clip((patch.u / anatomy.lids.half_width * np.sign(anatomy.lids.slant) - 0.74) * 8, 0, 1)
    blend(ball, flesh, np.maximum(veins * rng.uniform(0, 0.5), np.maximum(caruncle, 0.5 * t**4)))
    return ball


def _draw_iris(ball: Array, patch: Patch, anatomy: Anatomy, pose: Pose) -> tuple[Array, Array, tuple[float, float]]:
    gaze_x, gaze_y = map(float, pose.gaze)
    columns = np.flatnonzero(np.abs(patch.u[0] - gaze_x) < 1.2)
    disc, pupil = np.zeros((2, *ball.shape[:2]), np.float32)
    offset_x, offset_y = map(float, anatomy.pupil_offset)
    if columns.size:
        span = np.s_[:, columns[0] : columns[-1] + 1]
        u, v = patch.u[span] - gaze_x, patch.v - gaze_y
        aim_x, aim_y = map(float, pose.aim)
        along = (u * aim_x + v * aim_y) * ((1 / _foreshortening(pose) - 1) / (aim_x**2 + aim_y**2 + 1e-9))
        u, v = u + along * aim_x, v + along * aim_y
        to_limbus = 1 - cv2.magnitude(u, v)
        from_pupil, angle = cv2.cartToPolar(u - offset_x, v - offset_y)
        from_pupil -= float(pose.pupil_ratio)
        depth = np.clip(from_pupil / np.maximum(from_pupil + to_limbus, 1e-3), 0, 1)
        rows, around = anatomy.iris.shape[:2]
        texture = cv2.blur(anatomy.iris, (max(1, round(around / (5 * patch.radius))), 1))
        iris = cv2.remap(
            texture, angle * (around / (2 * np.pi)), depth * (rows - 1.01), cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP
        )
        disc[span], pupil[span] = patch.inside(to_limbus), patch.inside(-from_pupil)
        blend(iris, anatomy.pupil_colour, patch.inside(-from_pupil, 0.025))
        if pose.crescent:
            trailing = np.clip(-(u * aim_x + v * aim_y) / float(np.hypot(aim_x, aim_y) + 1e-9), 1e-3, 1)
            veil = np.clip(1 - to_limbus / (pose.crescent * trailing), 0, 1) * trailing
            blend(iris, anatomy.sclera * CRESCENT_TINT, veil)
        blend(ball[span], iris, patch.inside(to_limbus, anatomy.limbus_softness))
    return disc, pupil, (gaze_x + offset_x, gaze_y + offset_y)


def _glint_cover(patch: Patch, u: Array, v: Array, glint: Glint) -> Array:
    across, down = np.abs(u) / glint.width, np.abs(v) / glint.height
    distance = np.maximum(across, down) if glint.shape == "box" else np.hypot(across, down)
    if glint.shape == "glow":
        return np.maximum(1 - distance**2, 0) ** 2
    depth = 0.25 - np.abs(distance - 0.75) if glint.shape == "ring" else 1 - distance
    size = min(glint.width, glint.height)
    return patch.inside(depth * size, 0.3 * size)


def _draw_glints(ball: Array, patch: Patch, pose: Pose) -> Array:
    """Add the glints, and return where they are strong enough to hide the iris."""
    light = np.zeros(ball.shape[:2], np.float32)
    for glint in pose.glints:
        u, v = patch.u - (pose.gaze[0] + glint.x), patch.v - (pose.gaze[1] + glint.y)
        rows = np.flatnonzero(np.abs(v[:, 0]) < 1.3 * glint.height + 1 / patch.radius)
        columns = np.flatnonzero(np.abs(u[0]) < 1.3 * glint.width + 1 / patch.radius)
        light[np.ix_(rows, columns)] += glint.strength * _glint_cover(patch, u[:, columns], v[rows], glint)
    ball += cv2.merge([light] * 3)
    return np.clip((light - 0.12) * 6, 0, 1)


def _draw_reflections(ball: Array, patch: Patch, anatomy: Anatomy, pose: Pose) -> Array:
    """Add what the cornea mirrors of the room, and return where that outweighs the iris."""
    light = np.zeros(ball.shape[:2], np.float32)
    u, v = patch.u - float(pose.gaze[0]), patch.v - float(pose.gaze[1])
    rows, columns = np.flatnonzero(np.abs(v[:, 0]) < 1.25), np.flatnonzero(np.abs(u[0]) < 1.25)
    if rows.size and columns.size:
        cornea = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        for reflection in pose.reflections:
            cover = reflection.cover(u[:, columns], v[rows]).astype(np.float32)
            ball[cornea] += _tinted(cover, np.array(reflection.colour))
            light[cornea] += cover * float(np.mean(reflection.colour))
    hiding = float(np.clip(HIDING_SHARE * anatomy.iris[:, ::8].mean(), *HIDING_LIGHT))
    return np.clip((light / hiding - 1) * 1.2 + 0.5, 0, 1)


def _draw_lids(
    picture: Array, patch: Patch, anatomy: Anatomy, pose: Pose, below_upper: Array, above_lower: Array
) -> None:
    rng = np.random.default_rng(anatomy.seed + 1)
    along = np.clip((1.08 - np.abs(patch.u) / anatomy.lids.half_width) * 5, 0, 1)
    wide = np.clip((REACH[0] - np.abs(patch.u)) * 1.2, 0, 1) * np.clip((REACH[1] - np.abs(patch.v)) * 3, 0, 1)
    open_upper = anatomy.lids.edges(patch.u * 0.85, max(0.8, pose.openness))[0].astype(np.float32)
    fold = patch.v - open_upper + anatomy.crease
    dark = rng.uniform(0, 0.5) * np.exp(-np.abs(fold) / rng.uniform(0.03, 0.15))
    dark += rng.uniform(0, 0.2) * np.exp(-np.abs(above_lower + rng.uniform(0.3, 0.7)) / 0.12)
    waterline = rng.uniform(0.06, 0.2)
    dark -= rng.uniform(-0.1, 0.25) * along * patch.inside(waterline / 2 - np.abs(above_lower + waterline / 2), 0.05)
    dark += along * anatomy.liner * rng.uniform(0, 2.5) * np.exp(-np.abs(above_lower + waterline) / 0.07)
    shade(picture, np.maximum(1 - dark * wide, 0.05))
    line = patch.inside(anatomy.liner / 2 - np.abs(below_upper + anatomy.liner / 2), 0.6 * anatomy.liner)
    blend(picture, anatomy.hair, line * along * rng.uniform(0.45, 1))


def _tear_line(patch: Patch, anatomy: Anatomy, pose: Pose) -> Array:
    """Sparkles where the lower lid is wet."""
    rng = np.random.default_rng(anatomy.seed + 4)
    along = rng.uniform(-1.2, 1.2, (rng.integers(0, 5), 1)) + np.linspace(0, rng.uniform(0.03, 0.25), 3)
    sparkles = np.stack([along, anatomy.lids.edges(along, pose.openness)[1] + 0.02], -1)
    return patch.strokes(sparkles, 0.035) * rng.random()


def _lashes(patch: Patch, anatomy: Anatomy, pose: Pose) -> Array:
    rng = np.random.default_rng(anatomy.seed + 2)
    count, step = anatomy.lash_count, np.linspace(0, 1, 6)[None]
    t = rng.uniform(-0.95, 0.95, (count, 1))
    roots = t * anatomy.lids.half_width
    upper, lower = anatomy.lids.edges(roots, pose.openness)
    length = anatomy.lash_length * rng.uniform(0.4, 1, (count, 1)) * (1 - 0.35 * t**2)
    fan = t * rng.uniform(0.4, 1.2) + rng.normal(rng.uniform(-0.3, 0.3), 0.22, (count, 1))
    droop = np.clip(anatomy.lash_droop + max(0, 0.9 - pose.openness) + rng.normal(0, 0.12, (count, 1)), 0, 1)
    across = roots + fan * length * step**1.4
    rise = length * (1.3 * droop * step - (1 - droop) * step**2)
    top = np.stack([across, upper - rng.uniform(0, 0.1, (count, 1)) + rise], -1)
    bottom = np.stack([roots + 0.5 * fan * length * step**1.4, lower + 0.12 + 0.55 * length * step], -1)
    return np.maximum(
        patch.strokes(top, anatomy.lash_width), 0.7 * patch.strokes(bottom[: count // 3], 0.8 * anatomy.lash_width)
    )
