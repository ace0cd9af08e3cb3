"""The source menu, the gallery's state, and the progress of slow work."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from iris_desktop.gallery.records import LockedGalleryError
from iris_desktop.live.state import GalleryStatus
from iris_desktop.ui.dialogs.secrets import SecretDialog
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import button, label
from iris_desktop.ui.widgets.source_button import SourceButton


class StatusBar(QStatusBar):
    def __init__(self, client: StationClient, check_camera: Callable[[], None]) -> None:
        super().__init__()
        self._client, self._task = client, ""
        self._enrolled = 0
        self.offers_check = True
        self.source, self.text, self.bar = SourceButton(client, "Source"), label(role="muted"), QProgressBar()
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
        client.jobs.working.connect(self._show_work)
        client.gallery_changed.connect(self._count)
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._refresh)
        timer.start()

    def _ask_passphrase(self) -> None:
        client = self._client
        SecretDialog(
            self,
            "Enter the gallery's passphrase.",
            lambda typed: client.switch(replace(client.launch, passphrase=typed)),
        ).open()

    def _show_work(self, task: str, done: int, total: int) -> None:
        self._task = task
        self.bar.setVisible(bool(task))
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self._refresh()

    def _refresh(self) -> None:
        state = self._client.state
        parts = (
            state.source.name,
            self._describe(state.gallery),
            state.gallery.activity,
            state.gallery.log_error,
            self._task,
        )
        self.text.setText("  ·  ".join(filter(None, parts)))
        self.unlock.setVisible(isinstance(state.gallery.error, LockedGalleryError))
        unchecked = (
            state.source.kind == "camera" and state.source.camera_key not in self._client.settings.best_diameters
        )
        self.check.setVisible(self.offers_check and unchecked and state.analysis is not None and state.check is None)

    def _count(self) -> None:
        cache = self._client.cache
        self._enrolled = sum(not person.expected for person in list(cache.people.values())) if cache else 0

    def _describe(self, gallery: GalleryStatus) -> str:
        if gallery.cache:
            return f"{self._enrolled:,} enrolled"
        return "Gallery unavailable" if gallery.error else "Opening the gallery"
