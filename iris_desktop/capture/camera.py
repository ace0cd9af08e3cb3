"""A USB camera through `cv2.VideoCapture`."""

import os
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from math import log2
from typing import Literal

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from iris_desktop.arrays import Picture
from iris_desktop.capture.source import Kind, SourceError

BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_ANY)
SIZES = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720), (640, 480))  # tried in turn
MIN_RATE = 14  # frames a second; any slower and a blink can fall between two frames
BLACK_LEVEL = 12

Fault = Literal["no_camera", "denied", "busy", "black", "lost"]
FAULTS: dict[Fault, str] = {
    "no_camera": "No camera found. Plug one in.",
    "denied": "Camera access was denied. Allow it in the privacy settings or, on Linux, join the video group.",
    "busy": "The camera is in use by another program. Close that program.",
    "black": "The camera sees only black. Open its shutter or turn on a light.",
    "lost": "The camera has stopped sending pictures. Plug it in again.",
}


class CameraError(SourceError):
    def __init__(self, fault: Fault, message: str = "") -> None:
        super().__init__(message or FAULTS[fault])
        self.fault = fault


@dataclass(frozen=True)
class CameraInfo:
    index: int  # changes on replug
    name: str
    key: str  # does not
    path: str


@dataclass(frozen=True)
class Control:
    """A setting that is automatic unless it is given a value."""

    title: str
    value_property: int
    auto_property: int
    low: float
    high: float


CONTROLS = {
    "focus": Control("Focus", cv2.CAP_PROP_FOCUS, cv2.CAP_PROP_AUTOFOCUS, 0, 255),
    "exposure": Control("Exposure (ms)", cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_AUTO_EXPOSURE, 1, 66),
    "white balance": Control("White balance (K)", cv2.CAP_PROP_WB_TEMPERATURE, cv2.CAP_PROP_AUTO_WB, 2800, 6500),
}


def list_cameras() -> list[CameraInfo]:
    cameras: list[CameraInfo] = []
    for found in enumerate_cameras(BACKEND):
        model = f"{found.vid:04x}:{found.pid:04x}" if found.vid and found.pid else found.path or found.name
        twins = sum(camera.key.partition("#")[0] == model for camera in cameras)
        cameras.append(
            CameraInfo(found.index, found.name, f"{model}#{twins + 1}" if twins else model, found.path or "")
        )
    return cameras


def find_camera(wanted: str) -> CameraInfo | None:
    """By key, index or part of its name. An empty string takes the first."""
    cameras = list_cameras()
    exact = [camera for camera in cameras if wanted in (camera.key, str(camera.index), camera.name, camera.path)]
    loose = [] if wanted.isdecimal() else [camera for camera in cameras if wanted.casefold() in camera.name.casefold()]
    return next(iter((exact if wanted else []) + loose), None)


class Camera:
    """Opens on the first `grab`, and again after `close`, finding the same device wherever it is plugged in."""

    kind: Kind = "camera"

    def __init__(
        self, wanted: str = "", controls: Mapping[str, Mapping[str, float]] | None = None, preferred: str = ""
    ) -> None:
        """`controls` holds manual values by camera key. It may change while the camera runs.

        With nothing `wanted`, the `preferred` key is taken if it is plugged in, and else the first camera.
        """
        self.name, self.key = wanted or "Camera", ""
        self.size, self.rate = (0, 0), 0.0
        self.offered: tuple[str, ...] = ()
        self._wanted, self._controls = wanted, {} if controls is None else controls
        self._preferred = preferred
        self._device: cv2.VideoCapture | None = None

    def _open(self) -> cv2.VideoCapture:
        wanted = self.key or self._wanted
        info = find_camera(wanted) if wanted else find_camera(self._preferred) or find_camera("")
        if info is None:
            if self.size != (0, 0):
                raise CameraError("lost")
            raise CameraError("no_camera", f"No camera called '{self._wanted}' was found." if self._wanted else "")
        self.name, self.key = info.name, info.key
        device = cv2.VideoCapture(info.index, BACKEND)
        if not device.isOpened():
            denied = BACKEND == cv2.CAP_AVFOUNDATION or (
                BACKEND == cv2.CAP_V4L2 and not os.access(info.path, os.R_OK | os.W_OK)
            )
            raise CameraError("denied" if denied else "busy")
        self._choose_mode(device)
        self.offered = tuple(
            name for name, control in CONTROLS.items() if device.set(control.auto_property, _automatic(name, True))
        )
        self._applied: dict[str, float] = {}
        self._streaming = False
        return device

    def _choose_mode(self, device: cv2.VideoCapture) -> None:
        """The largest size that keeps a usable rate. Drivers grant the nearest mode, so each is read back."""
        if BACKEND == cv2.CAP_V4L2:  # it prefers YUYV, often 5 frames a second; elsewhere this sets the decoded format
            device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        for width, height in SIZES:
            device.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            device.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
            device.set(cv2.CAP_PROP_FPS, 30)
            self.size = int(device.get(cv2.CAP_PROP_FRAME_WIDTH)), int(device.get(cv2.CAP_PROP_FRAME_HEIGHT))
            self.rate = device.get(cv2.CAP_PROP_FPS)
            if not 0 < self.rate < MIN_RATE:
                return

    def _apply_controls(self, device: cv2.VideoCapture) -> None:
        wanted = dict(self._controls.get(self.key, {}))
        for name in self.offered:
            if (value := wanted.get(name)) != self._applied.get(name):
                device.set(CONTROLS[name].auto_property, _automatic(name, value is None))
                if value is not None:
                    device.set(CONTROLS[name].value_property, _device_units(name, value))
        self._applied = wanted

    def grab(self) -> float:
        self._device = self._device or self._open()
        self._apply_controls(self._device)
        if not self._device.grab():
            raise CameraError("lost" if self._streaming else "busy")
        self._streaming = True
        return time.monotonic()

    def retrieve(self) -> Picture:
        decoded, picture = self._device.retrieve() if self._device else (False, np.empty(0))
        if not decoded:
            raise CameraError("lost")
        if picture[::8, ::8].max() < BLACK_LEVEL:
            raise CameraError("black")
        return picture

    def close(self) -> None:
        if self._device:
            self._device.release()
        self._device = None


def _automatic(name: str, on: bool) -> float:
    if name == "exposure" and BACKEND == cv2.CAP_V4L2:
        return 3 if on else 1
    return float(on)


def _device_units(name: str, value: float) -> float:
    if name != "exposure":
        return value
    return round(value * 10 if BACKEND == cv2.CAP_V4L2 else log2(value / 1000))
