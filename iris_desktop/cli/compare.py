"""iris-desktop compare"""

import zipfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from iris_desktop.capture.pictures import all_files
from iris_desktop.cli.batch import each_result, masks_in
from iris_desktop.cli.console import DONE, REFUSED, Console
from iris_desktop.codes import Reason
from iris_desktop.debugging.comparison import compare_eyes
from iris_desktop.debugging.references import References, view_of
from iris_desktop.errors import IrisError
from iris_desktop.files import check_replaceable, replacing
from iris_desktop.messages import explain
from iris_desktop.methods.catalogue import IRIS_CODE, METHODS, Method
from iris_desktop.pipeline.view import View
from iris_desktop.settings import Settings
from iris_desktop.workers import processes_for
from iris_desktop.workflows.from_files import all_pairs


def _is_comparison(file: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return sorted(archive.namelist()) == ["distance.npy", "files.npy"]
    except zipfile.BadZipFile:
        return False


def _template(masks: References | None, method: Method, file: str) -> Iterator[bytes | None]:
    eyes = view_of(file, masks).eyes
    yield method.template(eyes[0].eye) if eyes else None


def _write_distances(files: list[str], masks: References | None, method: Method, out: Path, console: Console) -> None:
    read = partial(_template, masks, method)
    try:
        check_replaceable(out, "an earlier comparison", _is_comparison)
        with replacing(out) as archive, processes_for(len(files)):
            templates = dict(each_result(files, read, console, for_stills=read))
            distance = all_pairs([templates.get(file) for file in files], method, console.progress)
            np.savez(archive, files=np.array(files), distance=distance)
    except OSError as error:
        raise IrisError(f"Cannot write {out}: {error.strerror}.") from error
    found = sum(templates.get(file) is not None for file in files)
    record = {"out": str(out), "method": method.name, "files": len(files), "eyes_found": found}
    console.say(record, f"Wrote {out}: {len(files)} files, {found} with an eye.")


def _view(masks: References | None, file: str) -> Iterator[View]:
    yield view_of(file, masks)


def _give_verdict(files: list[str], masks: References | None, console: Console) -> None:
    views = list(each_result(files, partial(_view, masks), console))
    if len(views) < len(files):
        return
    if eyeless := next((file for file, view in views if not view.eyes), None):
        record = {"files": files, "same_eye": False, "conclusive": False, "reasons": [Reason.NO_EYE]}
        console.say(record, f"{eyeless}: {explain([Reason.NO_EYE])}", REFUSED)
        return
    probe, other = (view.eyes[0] for _, view in views)
    comparison = compare_eyes(probe, other, Settings.load().strictness)
    lines = [f"{files[0]} against {files[1]}: {comparison.headline} {comparison.remark}".rstrip()]
    lines += [f"  {name}: {value}" for name, value in comparison.figures()]
    status = DONE if comparison.verdict.person_id else REFUSED
    console.say_lines({"files": files, **comparison.record()}, lines, status)


def run(arguments: Namespace, console: Console) -> None:
    files, method = all_files(arguments.paths), METHODS[arguments.method]
    if not arguments.out and (len(files) != 2 or method is not IRIS_CODE):
        raise IrisError("Give --out F.npz for the distances, or two pictures and no --method for a verdict.")
    masks = masks_in(arguments.masks, files, arguments.iris_class)
    if masks:
        masks.require_any()
        console.note(f"{masks.found} of {len(files)} files have a mask in {masks.folder}.")
    if arguments.out:
        _write_distances(files, masks, method, arguments.out, console)
    else:
        _give_verdict(files, masks, console)
