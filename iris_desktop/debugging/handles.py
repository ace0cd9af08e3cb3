"""How a drag on the picture moves, stretches and turns an eye's two ellipses."""

from collections.abc import Callable
from dataclasses import replace
from math import atan2, cos, dist, pi, sin

from iris_desktop.debugging.annotation import Outlines
from iris_desktop.segmentation.geometry import Circle, Ellipse

type Point = tuple[float, float]

MIN_AXIS = 1.5  # pixels, from the centre
MAX_ASPECT = 2.0  # an eye turned by 60 degrees; a `Circle` that is squeezed further is far from an ellipse


def _by_handle(circle: Circle) -> list[Ellipse]:
    """The outline four times, with each end of each axis at `angle` in turn."""
    ellipse = Ellipse.of(circle)
    turned = replace(ellipse, along=ellipse.across, across=ellipse.along, angle=ellipse.angle + pi / 2)
    return [ellipse, turned, *(replace(one, angle=one.angle + pi) for one in (ellipse, turned))]


def _end(ellipse: Ellipse, sign: int = 1) -> Point:
    reach = sign * ellipse.along
    return ellipse.x + reach * cos(ellipse.angle), ellipse.y + reach * sin(ellipse.angle)


def handles(circle: Circle) -> list[Point]:
    return [_end(ellipse) for ellipse in _by_handle(circle)]


def _stretched(ellipse: Ellipse, to: Point) -> Circle:
    """The far end of the axis stays, so that an edge which fits already is not lost."""
    x, y = _end(ellipse, -1)
    along, angle = max(MIN_AXIS, dist((x, y), to) / 2), atan2(to[1] - y, to[0] - x)
    across = min(max(ellipse.across, along / MAX_ASPECT), along * MAX_ASPECT)
    return Ellipse(x + along * cos(angle), y + along * sin(angle), along, across, angle).circle()


def _holds(circle: Circle, point: Point) -> bool:
    angle = atan2(point[1] - circle.y, point[0] - circle.x)
    return dist(point, (circle.x, circle.y)) < circle.r * (1 + circle.a * cos(2 * angle) + circle.b * sin(2 * angle))


def grab(outlines: Outlines, start: Point, reach: float) -> Callable[[Point], Outlines] | None:
    """The outlines as a function of where a drag from `start` has got to. None if it takes hold of nothing.

    A handle within `reach` pixels is taken, or else the pupil or the limbus that `start` lies in.
    """

    def with_one(which: int, circle: Circle) -> Outlines:
        return (outlines[0], circle) if which else (circle, outlines[1])

    ends = [(which, ellipse) for which, circle in enumerate(outlines) for ellipse in _by_handle(circle)]
    nearest, ellipse = min(ends, key=lambda end: dist(start, _end(end[1])))
    if dist(start, _end(ellipse)) <= reach:
        return lambda to: with_one(nearest, _stretched(ellipse, to))
    inside = next((which for which, circle in enumerate(outlines) if _holds(circle, start)), None)
    if inside is None:
        return None
    return lambda to: with_one(inside, outlines[inside].mapped(1, to[0] - start[0], to[1] - start[1]))
