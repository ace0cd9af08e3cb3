"""A scripted stand-in for `cv2.VideoCapture` and the list of cameras."""

import time
from itertools import count
from types import SimpleNamespace

import cv2
import numpy as np

from iris_desktop.capture import camera


class Rig:
    """One camera on the bench. Set `state` to working, unplugged, busy, denied, black, frozen or silent."""

    def __init__(self, monkeypatch, scene=None):
        self.state, self.index, self.properties = "working", 0, {}
        self.modes = {(640, 480): 30, (1920, 1080): 30, (3840, 2160): 5}
        self.controls = {cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS, cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE}
        self.scene = scene or (lambda at: np.random.default_rng(at).integers(80, 90, (120, 160, 3), np.uint8))
        monkeypatch.setattr(camera, "BACKEND", cv2.CAP_V4L2)
        monkeypatch.setattr(camera, "enumerate_cameras", self._list)
        monkeypatch.setattr(camera.cv2, "VideoCapture", lambda index, backend: _Device(self, index))
        monkeypatch.setattr(camera.os, "access", lambda *_: self.state != "denied")
        monkeypatch.setattr("iris_desktop.capture.feed.RETRY_SECONDS", 0.05)
        monkeypatch.setattr("iris_desktop.capture.feed.SILENCE_SECONDS", 0.6)

    def _list(self, backend):
        found = SimpleNamespace(
            index=self.index, name="Bench Cam", path=f"/dev/video{self.index}", vid=0x46D, pid=0x825
        )
        return [] if self.state == "unplugged" else [found]


class _Device:
    def __init__(self, rig, index):
        self._rig, self._open = rig, index == rig.index and rig.state not in ("busy", "denied")
        self._wanted, self._frames, self._picture = [640, 480], count(), None

    def isOpened(self):
        return self._open

    def _mode(self):
        return min(self._rig.modes, key=lambda mode: abs(mode[0] - self._wanted[0]))

    def set(self, name, value):
        if name in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT):
            self._wanted[name == cv2.CAP_PROP_FRAME_HEIGHT] = value
        elif name not in (*self._rig.controls, cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FPS):
            return False
        self._rig.properties[name] = value
        return True

    def get(self, name):
        mode, compressed = (
            self._mode(),
            self._rig.properties.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG"),
        )
        rate = self._rig.modes[mode] if compressed or mode == (640, 480) else 5
        return {cv2.CAP_PROP_FRAME_WIDTH: mode[0], cv2.CAP_PROP_FRAME_HEIGHT: mode[1], cv2.CAP_PROP_FPS: rate}[name]

    def grab(self):
        time.sleep(0.04)
        while self._rig.state == "silent":
            time.sleep(0.02)
        return self._rig.state != "unplugged"

    def retrieve(self):
        if self._rig.state != "frozen" or self._picture is None:
            self._picture = self._rig.scene(next(self._frames))
        return True, self._picture * 0 if self._rig.state == "black" else self._picture

    def release(self):
        self._open = False
