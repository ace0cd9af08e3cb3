"""An eye as JSON, and its outlines read back from that."""

from collections.abc import Iterable, Sequence
from math import degrees, radians
from pathlib import Path
from typing import Annotated, Any

import msgspec

from iris_desktop.capture.source import SourceError
from iris_desktop.codes import Mark
from iris_desktop.debugging import viewpoint
from iris_desktop.debugging.annotation import Outlines
from iris_desktop.pipeline.view import Sighting
from iris_desktop.segmentation.geometry import Circle, Ellipse

_Place = Annotated[float, msgspec.Meta(gt=-1e6, lt=1e6)]
_Length = Annotated[float, msgspec.Meta(gt=0, lt=1e6)]


class StoredEllipse(msgspec.Struct):
    x: _Place
    y: _Place
    major: _Length  # whole axes, in pixels
    minor: _Length
    angle: float  # degrees from +x towards +y, of the major axis

    @classmethod
    def of(cls, circle: Circle) -> StoredEllipse:
        ellipse = Ellipse.of(circle)
        return cls(*_rounded((ellipse.x, ellipse.y, 2 * ellipse.along, 2 * ellipse.across, degrees(ellipse.angle))))

    def circle(self) -> Circle:
        return Ellipse(self.x, self.y, self.major / 2, self.minor / 2, radians(self.angle)).circle()


class StoredEye(msgspec.Struct):
    pupil_ellipse: StoredEllipse
    limbus_ellipse: StoredEllipse

    @classmethod
    def of(cls, pupil: Circle, limbus: Circle) -> StoredEye:
        return cls(StoredEllipse.of(pupil), StoredEllipse.of(limbus))


class StoredPicture(msgspec.Struct):
    """A correction's record. An export's has more fields, and reads as one too."""

    eyes: list[StoredEye] | None
    corrected: bool = False
    mark: Mark | None = None

    @property
    def outlines(self) -> Sequence[Outlines] | None:
        if self.eyes is None:
            return None
        return [(eye.pupil_ellipse.circle(), eye.limbus_ellipse.circle()) for eye in self.eyes]


def read_stored(path: Path) -> StoredPicture:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=StoredPicture)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SourceError(f"{path} is not a record of outlines: {error}.") from error
    except OSError as error:
        raise SourceError(f"{path} cannot be read: {error.strerror}.") from error


def _rounded(values: Iterable[float], digits: int = 2) -> list[float]:
    return [round(float(value), digits) for value in values]


def eye_record(
    sighting: Sighting, shape: tuple[int, ...], live: bool | None = None, field_of_view: float = viewpoint.FIELD_OF_VIEW
) -> dict[str, Any]:
    """`shape` is the picture's."""
    eye, quality, gaze = sighting.eye, sighting.quality, viewpoint.gaze(sighting.eye)
    return {
        "pupil": _rounded(eye.pupil.xyr),
        "limbus": _rounded(eye.limbus.xyr),
        **msgspec.to_builtins(StoredEye.of(eye.pupil, eye.limbus)),
        "visible_box": _rounded(eye.visible_box),
        "usable": quality.usable,
        "reasons": list(quality.reasons),
        "track": sighting.track,
        "live": live,
        "side": sighting.side,
        "distance_cm": round(viewpoint.camera_distance(eye, shape, field_of_view), 1),
        "gaze": gaze and _rounded(gaze, 1),
        "iris_chance": round(quality.iris_chance, 3),
        "region_chance": round(quality.region_chance, 3),
        "quality": {measure: round(value, 2) for measure, value in quality.values.items()},
    }
