"""iris-desktop segment"""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from iris_desktop.capture.pictures import all_files, is_video
from iris_desktop.cli.batch import each_result, masks_in
from iris_desktop.cli.console import Console
from iris_desktop.debugging import mask_scores
from iris_desktop.debugging.annotation import Annotation, whole_mask
from iris_desktop.debugging.export import export
from iris_desktop.debugging.naming import frame_stem, output_stems
from iris_desktop.debugging.records import eye_record
from iris_desktop.debugging.references import References
from iris_desktop.debugging.viewpoint import FIELD_OF_VIEW
from iris_desktop.errors import IrisError
from iris_desktop.messages import explain
from iris_desktop.pipeline.analysis import analyses
from iris_desktop.pipeline.view import View
from iris_desktop.progress import Progress, silently
from iris_desktop.workers import processes_for


def _describe_eye(eye: dict[str, Any]) -> str:
    place = "iris at ({:.0f}, {:.0f}), radius {:.0f}".format(*eye["limbus"])
    gaze = ", gaze ({:+.0f}, {:+.0f})°".format(*eye["gaze"]) if eye["gaze"] else ""
    return f"{place}, about {eye['distance_cm']:.0f} cm away{gaze}: {explain(eye['reasons']) or 'usable'}"


def _describe(record: dict[str, Any]) -> str:
    eyes = "; ".join(map(_describe_eye, record["eyes"])) or "no eye"
    frame = f" frame {record['frame']}" if is_video(record["file"]) else ""
    overlap = f" (IoU {record['iou']:.3f})" if record.get("iou") is not None else ""
    return f"{record['file']}{frame}: {eyes}{overlap}"


def _scores(view: View, references: References, file: str, frame: int | None) -> mask_scores.Scores:
    reference = references.mask(file, frame, view.picture.shape)
    if reference is None:
        return dict.fromkeys(mask_scores.SCORES)
    scores = mask_scores.mask_scores(whole_mask(view), reference)
    return {name: value and round(value, 6) for name, value in scores.items()}


def _check(arguments: Namespace) -> None:
    if arguments.iso and not arguments.out:
        raise IrisError("--iso needs --out, to say where the records go.")
    if arguments.csv:
        if not arguments.reference:
            raise IrisError("--csv holds scores against references, so it needs --reference.")
        mask_scores.check_table(arguments.csv)


@dataclass(frozen=True, kw_only=True)
class _Job:
    """What to do with each file. It can be sent to a worker process."""

    operator_only: bool
    field_of_view: float
    references: References | None
    out: Path | None
    stems: Mapping[str, str]  # of each file's exports
    iso: bool

    def records(self, file: str, progress: Progress = silently) -> Iterator[dict[str, Any]]:
        for analysis in analyses(file, progress, self.operator_only):
            view, frame = analysis.view, analysis.frame.index if is_video(file) else None
            eyes = [eye_record(one, view.picture.shape, analysis.is_live(one), self.field_of_view) for one in view.eyes]
            record: dict[str, Any] = {"file": file, **analysis.frame.place, "eyes": eyes}
            if self.references:
                record |= _scores(view, self.references, file, frame)
            if self.out:
                export(Annotation.of(view), self.out, frame_stem(self.stems[file], frame), record, self.iso)
            yield record


def run(arguments: Namespace, console: Console) -> None:
    _check(arguments)
    files = all_files(arguments.paths)
    references = masks_in(arguments.reference, files, arguments.iris_class)
    job = _Job(
        operator_only=arguments.operator,
        field_of_view=arguments.field_of_view or FIELD_OF_VIEW,
        references=references,
        out=arguments.out,
        stems=output_stems(files) if arguments.out else {},
        iso=arguments.iso,
    )
    scored = []
    with processes_for(len(files)):
        for _, record in each_result(files, partial(job.records, progress=console.progress), console, job.records):
            console.say(record, _describe(record))
            if record.get("iou") is not None:
                scored.append({column: record[column] for column in mask_scores.COLUMNS})
    if scored:
        means, lowest = mask_scores.describe_scores(mask_scores.mean_scores(scored)), min(row["iou"] for row in scored)
        console.note(f"Mean {means} over {len(scored)} references; the lowest IoU is {lowest:.3f}.")
        if arguments.csv:
            mask_scores.write_table(arguments.csv, scored)
    elif references:
        references.require_any()
