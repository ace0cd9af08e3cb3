"""The pipeline on one core: stills to templates, and tracked frames to decisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from iris_desktop.arrays import Picture
from iris_desktop.benchmarks import inputs
from iris_desktop.benchmarks.figures import Figure, median_time, times
from iris_desktop.capture.pictures import all_files, is_video, read_picture
from iris_desktop.capture.source import Frame
from iris_desktop.gallery.store import Gallery
from iris_desktop.methods.catalogue import IRIS_CODE, METHODS
from iris_desktop.pipeline.analysis import Analyser
from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation.operator_only import segment_by_operator
from iris_desktop.synthetic.acting import close_up
from iris_desktop.synthetic.face import random_face
from iris_desktop.workflows.from_files import largest_eye_template
from iris_desktop.workflows.identification import Identification

STILLS = 60


def _stills(name: str, pictures: Sequence[Picture]) -> Iterator[Figure]:
    yield median_time(f"{name}: decoded still to template", partial(largest_eye_template, method=IRIS_CODE), pictures)
    yield median_time(f"{name}: baseline, the operator alone, segmentation only", segment_by_operator, pictures[::6])


def _tracked(scratch: Path) -> Iterator[Figure]:
    with Gallery(scratch / "tracked.db", create=True, throwaway=True) as gallery:
        analyser, identification = Analyser(), Identification(inputs.fill_gallery(gallery, 1000 * inputs.SAMPLES_EACH))
        stages, named = defaultdict(list), []

        def step(frame: Frame) -> None:
            analysis = analyser.analyse(frame)
            named.append(identification.observe(analysis).person is not None)
            for stage, taken in analysis.view.timings.items():
                stages[stage].append(taken)

        taken = times(step, (Frame(picture, at / inputs.RATE, at) for at, picture in enumerate(inputs.visit(300))))[5:]
    yield Figure(
        "tracked 1080p frame, both eyes, to a decision among 1,000 people: median", float(np.median(taken)), "ms"
    )
    yield Figure("  99th percentile", float(np.quantile(taken, 0.99)), "ms")
    yield from (Figure(f"  {stage}", float(np.median(values)), "ms") for stage, values in stages.items())
    yield Figure("  frames on which the visitor was named", 100 * float(np.mean(named)), "%")


def stages(scratch: Path, folders: Sequence[Path]) -> Iterator[Figure]:
    rendered = [close_up(random_face(3000 + at), at) for at in range(STILLS)]
    yield from _stills("rendered 640 x 480", rendered)
    eyes = [sighting.eye for picture in rendered for sighting in view_still(picture).eyes]
    yield from (median_time(f"  {method.title} features", method.template, eyes) for method in METHODS.values())
    for folder in folders:
        files = [file for file in all_files([folder]) if not is_video(file)]
        yield from _stills(folder.name, [read_picture(file) for file in files[:: max(1, len(files) // STILLS)]])
    yield from _tracked(scratch)
