"""The two methods that may name someone, behind one protocol."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.matching.threshold import IRIS_TAIL, REGION_TAIL, Tail
from iris_desktop.methods import eye_region, hamming, iris_code, short_code
from iris_desktop.methods.eye_region import RegionCode
from iris_desktop.methods.iris_code import IrisCode
from iris_desktop.segmentation.eye import Eye
from iris_desktop.segmentation.quality import Quality


class Matcher[Code, Scores](Protocol):
    version: str  # of its templates; a new one makes galleries rebuild them
    record: np.dtype  # one template
    short_list: int  # templates that a search compares in full
    tail: Tail  # how strangers score

    def decode(self, template: bytes) -> Code: ...

    def compare(self, probe: Code, records: Array) -> Scores: ...

    def short_codes(self, records: Array) -> Array:
        """What `skim` reads of each record, as uint64."""
        ...

    def skim(self, probe: Code, short: Array) -> Array:
        """A rough score for each short code, good enough to pick those worth comparing in full."""
        ...


class IrisMatcher:
    version, record, tail = iris_code.VERSION, iris_code.RECORD, IRIS_TAIL
    short_list = 512  # a match stands far above the 512th of a million strangers

    decode = staticmethod(IrisCode.from_bytes)
    compare = staticmethod(hamming.agreement)
    short_codes = staticmethod(short_code.short_codes)
    skim = staticmethod(short_code.skim)

    @staticmethod
    def encode(eye: Eye, quality: Quality) -> IrisCode | None:
        return iris_code.encode(eye.texture, quality.iris_chance) if quality.iris_chance else None


class RegionMatcher:
    version, record, tail = eye_region.VERSION, eye_region.RECORD, REGION_TAIL
    short_list = 48

    decode = staticmethod(RegionCode.from_bytes)
    compare = staticmethod(eye_region.evidence)
    short_codes = staticmethod(eye_region.short_codes)
    skim = staticmethod(eye_region.skim)

    @staticmethod
    def encode(eye: Eye) -> RegionCode | None:
        code = eye_region.encode(eye.surround) if eye.surround else None
        return code if code and code.strength >= eye_region.MIN_STRENGTH else None


IRIS, REGION = IrisMatcher(), RegionMatcher()


@dataclass(frozen=True, eq=False)
class Codes:
    """What each matcher has of one eye in one picture. It is false if neither has anything."""

    iris: IrisCode | None = None
    region: RegionCode | None = None

    def __bool__(self) -> bool:
        return self.iris is not None or self.region is not None

    def mirrored(self) -> Codes:
        """As the picture's mirror image would give them."""
        return Codes(self.iris and self.iris.mirrored(), self.region and self.region.mirrored())

    def templates(self) -> dict[str, bytes | None]:
        """By version, as a gallery keeps them."""
        return {
            IRIS.version: self.iris.to_bytes() if self.iris else None,
            REGION.version: self.region.to_bytes() if self.region else None,
        }

    @classmethod
    def from_templates(cls, templates: Mapping[str, bytes | None]) -> Codes:
        iris, region = templates.get(IRIS.version), templates.get(REGION.version)
        return cls(IRIS.decode(iris) if iris else None, REGION.decode(region) if region else None)
