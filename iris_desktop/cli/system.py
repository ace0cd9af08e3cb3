"""Names the system libraries that are missing, before Qt or OpenCV abort over them."""

import ctypes
import os
import sys

from iris_desktop.errors import IrisError

# Debian's package for each library: OpenCV's, Qt's, and those of Qt's X11 plugin.
OPENCV = {"libGL.so.1": "libgl1", "libglib-2.0.so.0": "libglib2.0-0"}
QT = {
    "libEGL.so.1": "libegl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_libraries(libraries: dict[str, str]) -> None:
    if sys.platform == "linux" and (
        missing := [package for library, package in libraries.items() if not _loads(library)]
    ):
        raise IrisError(f"System libraries are missing. On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}")


def check_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    check_libraries(OPENCV | QT | (X11 if platform == "xcb" else {}))
    if sys.platform == "linux" and platform == "xcb" and not os.environ.get("DISPLAY"):
        raise IrisError(
            "There is no display to open a window on. 'iris-desktop --help' lists the commands that need none."
        )
