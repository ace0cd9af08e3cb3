"""Runs the product's pipeline over a labelled set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from iris_desktop.capture.source import SourceError
from iris_desktop.debugging.mask_files import WhichClassError
from iris_desktop.debugging.references import References, view_of
from iris_desktop.evaluation.layouts import Labelled
from iris_desktop.matching.fusion import Face
from iris_desktop.methods.catalogue import METHODS
from iris_desktop.progress import Progress
from iris_desktop.workers import in_workers


@dataclass(frozen=True)
class Reading:
    """What came of one picture's largest eye."""

    reasons: tuple[str, ...] = ("no_eye",)
    templates: dict[str, bytes] = field(default_factory=dict)  # by method; empty with no eye
    face: Face = ()  # what identification would search for
    size: float = np.nan
    lightness: float = np.nan
    error: str | None = None


def read_one(entry: Labelled, masks: References | None = None) -> Reading:
    try:
        view = view_of(entry.file, masks)
    except WhichClassError:  # it would hold for every picture, and their rates would mean nothing
        raise
    except SourceError as error:
        return Reading(("unreadable",), error=str(error))
    if not (eyes := view.eyes):
        return Reading()
    quality, made = eyes[0].quality, {name: method.template(eyes[0].eye) for name, method in METHODS.items()}
    return Reading(
        reasons=quality.reasons,
        templates={name: template for name, template in made.items() if template},
        face=view.face,
        size=quality.values["size"],
        lightness=quality.values["exposure"],
    )


def read_all(entries: Sequence[Labelled], progress: Progress, masks: References | None = None) -> list[Reading]:
    return list(progress(in_workers(partial(read_one, masks=masks), entries), len(entries), "Reading eyes"))
