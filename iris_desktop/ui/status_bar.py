"""The source menu, the gallery's state, and the progress of slow work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QProgressBar, QPushButton, QStatusBar

from iris_desktop.capture.camera import Camera, list_cameras
from iris_desktop.gallery.records import LockedGalleryError
from iris_desktop.ui import pickers
from iris_desktop.ui.link import Link
from iris_desktop.ui.parts import button, label
from iris_desktop.ui.secrets import SecretDialog


class StatusBar(QStatusBar):
    def __init__(self, link: Link, check_camera: Callable[[], None]) -> None:
        super().__init__()
        self._link, self._task = link, ""
        self.source, self.menu, self.text, self.bar = (
            QPushButton("Source"),
            QMenu(self),
            label(role="muted"),
            QProgressBar(),
        )
        self.source.setAccessibleName("Source")
        self.source.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._list_sources)
        self.unlock = button("Unlock the gallery…", self._ask_passphrase)
        self.check = button("Check this camera (10 s)", check_camera, primary=True)
        self.text.setMinimumWidth(1)
        self.bar.setAccessibleName("Progress")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 6, 4)
        self.addWidget(self.source)
        self.addWidget(self.text, 1)
        for widget in (self.bar, self.check, self.unlock):
            self.addPermanentWidget(widget)
            widget.hide()
        link.working.connect(self._show_work)
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._refresh)
        timer.start()

    def open_file(self) -> None:
        self._play(pickers.existing_file(self, "Play a picture or a video", pickers.RECORDINGS))

    def _play(self, source: str) -> None:
        if source:
            self._link.switch(self._link.launch.playing(source))

    def _choose_camera(self, key: str) -> None:
        self._link.settings.camera = key
        self._link.save_settings()
        self._link.switch(self._link.launch.playing(""))

    def _list_sources(self) -> None:
        self.menu.clear()
        cameras = list_cameras()
        for camera in cameras:
            self.menu.addAction(camera.name.replace("&", "&&"), partial(self._choose_camera, camera.key))
        if not cameras:
            self.menu.addAction("Wait for a camera", partial(self._choose_camera, ""))
        self.menu.addSeparator()
        self.menu.addAction("Picture or video…", self.open_file)
        self.menu.addAction(
            "Folder of pictures…", lambda: self._play(pickers.folder(self, "Play a folder of pictures"))
        )
        self.menu.addAction("Demo", lambda: self._link.switch(replace(self._link.launch, demo=True)))

    def _ask_passphrase(self) -> None:
        link = self._link
        SecretDialog(
            self, "Enter the gallery's passphrase.", lambda typed: link.switch(replace(link.launch, passphrase=typed))
        ).open()

    def _show_work(self, task: str, done: int, total: int) -> None:
        self._task = task
        self.bar.setVisible(bool(task))
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self._refresh()

    def _refresh(self) -> None:
        link, source = self._link, self._link.source
        keeper, roster = link.station.keeper, link.roster
        gallery = (
            f"{len(roster.people):,} enrolled"
            if roster
            else "Gallery unavailable"
            if keeper.trouble
            else "Opening the gallery"
        )
        self.text.setText(
            "  ·  ".join(filter(None, (source.name if source else "", gallery, keeper.activity, self._task)))
        )
        self.unlock.setVisible(isinstance(keeper.trouble, LockedGalleryError))
        working = isinstance(source, Camera) and link.state.analysis and link.state.check is None
        self.check.setVisible(bool(working) and getattr(source, "key", "") not in link.settings.best_diameters)
