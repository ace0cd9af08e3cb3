"""iris-desktop doctor"""

import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import metadata

from iris_desktop.cli import system
from iris_desktop.cli.console import DONE, REFUSED, Console
from iris_desktop.errors import IrisError
from iris_desktop.settings import Settings, change_settings
lazy from iris_desktop.capture.camera import Camera
lazy from iris_desktop.capture.choose import choose_source
lazy from iris_desktop.capture.demo import demo_cast, portrait
lazy from iris_desktop.cli.opening import open_gallery
lazy from iris_desktop.gallery.records import MissingGalleryError
lazy from iris_desktop.live.camera_check import SECONDS, check_source
lazy from iris_desktop.matching.iris_rules import same_iris
lazy from iris_desktop.pipeline.view import view_still
lazy from iris_desktop.workflows.gallery_cache import GalleryCache
lazy from iris_desktop.workflows.repair import find_problems


def version(arguments: Namespace, console: Console) -> None:
    number = metadata.version("iris-desktop")
    console.say({"version": number}, f"iris-desktop {number}")


def _libraries(arguments: Namespace, console: Console) -> str:
    system.check_libraries(system.OPENCV | system.QT | system.X11)
    return "All system libraries are present."


def _pipeline(arguments: Namespace, console: Console) -> str:
    codes = [sighting.code for sighting in view_still(portrait(demo_cast()[0][1])).legible]
    if len(codes) != 2 or same_iris(codes[0], codes).tolist() != [True, False]:
        raise IrisError("A rendered face's eyes were not told apart. Reinstall Iris Desktop.")
    return "A rendered face's eyes were found and told apart."


def _gallery(arguments: Namespace, console: Console) -> str:
    try:
        with open_gallery(arguments, console) as gallery:
            cache = GalleryCache(gallery, Settings.load().strictness)
            found = f"{gallery.name}: {len(cache.people)} people; key slots: {', '.join(gallery.key_slots())}."
            if problems := find_problems(cache, console.progress):
                raise IrisError(" ".join([found, *problems]))
            return f"{found} Every record is sound."
    except MissingGalleryError as error:
        if arguments.gallery:
            raise
        return str(error)


def _camera(arguments: Namespace, console: Console) -> str:
    settings = Settings.load()
    source = choose_source(arguments.source or "", settings.camera_controls, settings.camera)
    with closing(source):
        source.grab()
        height, width = source.retrieve().shape[:2]
    found = f"{source.name}, {width} x {height}."
    if arguments.no_camera_check or source.kind == "stills" or (source.kind == "camera" and not sys.stdin.isatty()):
        return found
    console.note(f"Look into the camera and lean in slowly for {SECONDS:.0f} seconds, to end a hand's width from it.")
    report = check_source(source)
    if isinstance(source, Camera):
        change_settings(partial(report.remembered, source.key))
    if not report.best_diameter:
        raise IrisError(f"{found} {report}")
    return f"{found} {report}"


CHECKS: dict[str, Callable[[Namespace, Console], str]] = {
    "libraries": _libraries,
    "pipeline": _pipeline,
    "gallery": _gallery,
    "camera": _camera,
}


def run(arguments: Namespace, console: Console) -> None:
    for name, check in CHECKS.items():
        try:
            passed, text = True, check(arguments, console)
        except (IrisError, ImportError) as error:
            passed, text = False, str(error)
        console.say(
            {"check": name, "ok": passed, "message": text},
            f"{'ok  ' if passed else 'FAIL'} {name}: {text}",
            DONE if passed else REFUSED,
        )
