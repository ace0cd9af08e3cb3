# One recipe for Linux, Windows and macOS: uv run --group package pyinstaller packaging/iris-desktop.spec
import runpy
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

here = Path(SPECPATH)
project = here.parent
notices = Path(workpath) / "THIRD-PARTY-NOTICES.txt"
notices.parent.mkdir(parents=True, exist_ok=True)
notices.write_text(runpy.run_path(here / "notices.py")["notices"](), encoding="utf-8")

analysis = Analysis(
    [project / "iris_desktop" / "__main__.py"],
    pathex=[project],
    datas=[
        (project / "resources" / "*.*", "iris_desktop/resources"),
        (project / "iris_desktop" / "gallery" / "migrations", "iris_desktop/gallery/migrations"),
        (notices, "."),
        *copy_metadata("iris-desktop"),
    ],
    # Commands and benchmarks are imported by name.
    hiddenimports=[
        *collect_submodules("iris_desktop", lambda name: "training" not in name and "resources" not in name),
        "alembic.op",
        "alembic.context",
        "matplotlib.backends.backend_svg",
    ],
    excludes=["torch", "onnx", "tkinter", "mypy", "pytest", "hypothesis", "iris_desktop.resources"],
    hooksconfig={"matplotlib": {"backends": ["svg"]}},
    # MediaPipe's own Python runs this one from its source.
    module_collection_mode={"iris_desktop.benchmarks.mediapipe_timer": "py"},
)
if sys.platform == "linux":
    # The system's own libraries match its graphics drivers and fonts; the .deb declares them. Python's stays.
    analysis.binaries = [
        (name, origin, kind)
        for name, origin, kind in analysis.binaries
        if name.startswith("libpython") or not origin.startswith(("/lib/", "/usr/lib/x", "/usr/lib/a"))
    ]

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="iris-desktop", hide_console="hide-early")
folder = COLLECT(program, analysis.binaries, analysis.datas, name="iris-desktop")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Iris Desktop.app",
        bundle_identifier="app.iris-desktop",
        version=version("iris-desktop"),
        info_plist={
            "NSCameraUsageDescription": "Iris Desktop uses the camera to enrol and recognise people by their iris.",
            "NSHighResolutionCapable": True,
            "LSBackgroundOnly": False,
        },
    )
