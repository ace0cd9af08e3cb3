"""The user's choices, and the gallery's upkeep."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from iris_desktop.gallery.backup import Backup, write_backup
from iris_desktop.gallery.retention import MAX_LOG_DAYS, log_days, set_log_days
from iris_desktop.gallery.sealing import checked_passphrase
from iris_desktop.matching.threshold import VISIT_RISK
from iris_desktop.settings import MAX_RENEWAL_DAYS, Settings, setting
from iris_desktop.ui.dialogs import pickers
from iris_desktop.ui.dialogs.secrets import SecretDialog, new_pin_dialog
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import (
    STRETCH,
    button,
    card,
    choice,
    column,
    entry,
    holding,
    label,
    row,
    scrolling,
    tell,
)
from iris_desktop.ui.widgets.camera_card import CameraCard
from iris_desktop.workflows.repair import repair_gallery, restore_backup
lazy from iris_desktop.evaluation.document import check_report_folder
lazy from iris_desktop.evaluation.report import evaluation_report

MAX_LINE_LENGTH = 120  # characters that the large line can still show legibly
LEVELS = {name: f"{name.title()}: 1 in {round(1 / risk):,}" for name, risk in VISIT_RISK.items()}
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
LENS_POSITIONS = {
    "top": "Above the screen",
    "bottom": "Below the screen",
    "left": "Left of the screen",
    "right": "Right of the screen",
}


class SettingsPage(QWidget):
    def __init__(self, client: StationClient, check_camera: Callable[[], None]) -> None:
        super().__init__()
        self._client = client
        self._showers: dict[str, Callable[[Any], object]] = {}  # by setting, what puts its value in its widget
        self._typed: dict[str, object] = {}
        self._typed_days: int | None = None  # the gallery's own setting, not the user's
        self._showing = False
        self.days, self.renewal = QSpinBox(), QSpinBox()
        self.days.setAccessibleName("Days that events are kept")
        self.days.setRange(1, MAX_LOG_DAYS)
        self.days.setEnabled(False)  # until the gallery has said
        self.days.setSuffix(" days")
        self.days.valueChanged.connect(self._type_days)
        form = QFormLayout()
        form.addRow("Strictness", self._choice("Strictness", LEVELS, "strictness"))
        form.addRow("", label("A stranger's modelled chance of a name from each matcher.", "muted", wrap=True))
        form.addRow("Theme", self._choice("Theme", THEMES, "theme"))
        form.addRow("Lens", self._choice("Lens position", LENS_POSITIONS, "lens"))
        form.addRow("", self._switch("Beep at each result", "sounds"))
        form.addRow("", self._switch("Light the eye with the screen if that helps", "fill_light"))
        form.addRow("", self._switch("Kiosk and Verify ask to follow a dot", "challenge"))
        form.addRow("", label("Without it, a video of someone can pass for them.", "muted", wrap=True))
        self.location = label(role="muted", wrap=True)
        upkeep = row(
            button("Back up…", self._back_up),
            button("Restore…", self._restore),
            button("Repair", self._repair),
            button("Recovery passphrase…", self._set_passphrase),
            STRETCH,
        )
        measuring = card(
            "Evaluation",
            label("Measure every method on a folder of labelled eyes, and open the report.", "muted", wrap=True),
            row(button("Evaluate a folder…", self._evaluate), STRETCH),
        )
        self.camera = CameraCard(client, check_camera)
        retention = row(label("Keep events for"), self.days, label("on every station", "muted"), STRETCH)
        left = column(card("Recognition and look", form), card("Front desk", self._desk_form()), STRETCH)
        right = column((self.camera, 1), card("Gallery", self.location, retention, upkeep), measuring)
        self.setLayout(column(scrolling(holding(row((left, 1), (right, 1))))))
        client.gallery_changed.connect(self._show_gallery)
        client.settings_changed.connect(self._show_settings)
        client.closing.connect(self._save_days)
        self._show_gallery()
        self._show_settings()

    def _desk_form(self) -> QFormLayout:
        self.site, self.next_step = self._line("Site name", "site"), self._line("Next step", "next_step")
        self.notice, self.consent = self._text("Privacy notice", "notice"), self._text("Consent text", "consent")
        self.renewal.setAccessibleName("Days that a renewal lasts")
        self.renewal.setRange(1, MAX_RENEWAL_DAYS)
        self.renewal.setSuffix(" days")
        self.renewal.valueChanged.connect(partial(self._type, "renewal_days"))
        self._showers["renewal_days"] = self.renewal.setValue
        set_pin = button("Set the kiosk's PIN…", lambda: new_pin_dialog(self, self._client.save_settings).open())
        form = QFormLayout()
        form.addRow("Site name", self.site)
        form.addRow("Tell newcomers", self.next_step)
        form.addRow("Privacy notice", self.notice)
        form.addRow("Consent text", self.consent)
        form.addRow("Renew for", row(self.renewal, STRETCH, set_pin))
        return form

    def _line(self, title: str, name: str) -> QLineEdit:
        line = entry(title, getattr(Settings(), name))
        line.setMaxLength(MAX_LINE_LENGTH)
        line.textChanged.connect(partial(self._type_text, name))
        self._showers[name] = line.setText
        return line

    def _text(self, title: str, name: str) -> QPlainTextEdit:
        box = QPlainTextEdit()
        box.setAccessibleName(title)
        box.setTabChangesFocus(True)
        box.setFixedHeight(5 * self.fontMetrics().height())
        box.textChanged.connect(lambda: self._type_text(name, box.toPlainText()))
        self._showers[name] = box.setPlainText
        return box

    def _type_text(self, name: str, text: str) -> None:
        """An emptied text goes back to the default."""
        self._type(name, text.strip() or getattr(Settings(), name))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_gallery()

    def hideEvent(self, event: QHideEvent) -> None:
        """Typed values take effect on leaving, so that a half-typed retention never deletes events."""
        typed, self._typed = self._typed, {}
        if typed:
            self._client.change_settings(setting(**typed))
        self._save_days()

    def _save_days(self) -> None:
        days, self._typed_days = self._typed_days, None
        if days is not None:
            self._client.jobs.run(lambda: set_log_days(self._client.need_cache().gallery, days))

    def _type_days(self, days: int) -> None:
        self._typed_days = days

    def _show_days(self, days: int) -> None:
        if self._typed_days is None:
            with QSignalBlocker(self.days):
                self.days.setValue(days)
        self.days.setEnabled(True)

    def _show_settings(self) -> None:
        """Saving one setting also brings in what other processes have changed."""
        self._showing = True
        for name, show in self._showers.items():
            if name not in self._typed:
                show(getattr(self._client.settings, name))
        self._showing = False

    def _type(self, name: str, value: object) -> None:
        if not self._showing:
            self._typed[name] = value

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            self._client.change_settings(setting(**{name: value}))

    def _choice(self, title: str, options: Mapping[Any, str], name: str) -> QComboBox:
        box = choice(title, options, getattr(self._client.settings, name), partial(self._set, name))
        self._showers[name] = lambda value: box.setCurrentText(options[value])
        return box

    def _switch(self, text: str, name: str) -> QCheckBox:
        box = QCheckBox(text)
        box.toggled.connect(partial(self._set, name))
        self._showers[name] = box.setChecked
        return box

    def _show_gallery(self) -> None:
        if cache := self._client.cache:
            where = (
                "The demo's gallery, which goes when the demo ends" if self._client.launch.demo else cache.gallery.name
            )
            self.location.setText(f"{where}. People: {len(cache.people):,}. With an iris: {cache.extent.with_iris:,}.")
            if self.isVisible() and not self._client.state.gallery.error:
                self._client.jobs.run(partial(log_days, cache.gallery), self._show_days)

    def _with_passphrase(self, prompt: str, work: Callable[[str], object], new: bool) -> None:
        """Ask for a passphrase, run `work` with it in the background, and show what it says."""

        def use(passphrase: str) -> None:
            self._client.jobs.run(
                partial(work, checked_passphrase(passphrase)), lambda outcome: tell(self, str(outcome))
            )

        SecretDialog(self, prompt, use, checked_passphrase if new else None).open()

    def _back_up(self) -> None:
        def write(path: Path, passphrase: str) -> str:
            warnings = write_backup(self._client.need_cache().gallery, path, passphrase, self._client.jobs.progress)
            return "\n\n".join([f"The backup is in {path}.", *warnings])

        if path := pickers.new_file(self, "Back up the gallery", "gallery.irisbackup"):
            self._with_passphrase(
                "Choose a passphrase for the backup. Nothing can open it without one.", partial(write, path), new=True
            )

    def _restore(self) -> None:
        def restore(passphrase: str) -> str:
            backup = Backup(Path(path), passphrase)
            return "\n\n".join(restore_backup(self._client.need_cache(), backup, self._client.jobs.progress).lines())

        if path := pickers.existing_file(self, "Merge a backup into the gallery"):
            self._with_passphrase("Enter the backup's passphrase.", restore, new=False)

    def _repair(self) -> None:
        def repair() -> str:
            return "\n\n".join(repair_gallery(self._client.need_cache(), self._client.jobs.progress).lines())

        self._client.jobs.run(repair, partial(tell, self))

    def _set_passphrase(self) -> None:
        def store(passphrase: str) -> str:
            self._client.need_cache().gallery.set_passphrase(passphrase)
            return "The passphrase is set. Keep it somewhere safe."

        self._with_passphrase(
            "Choose a passphrase that opens the gallery if this computer's key is lost.", store, new=True
        )

    def _evaluate(self) -> None:
        def measure() -> Path:
            check_report_folder(Path(out))
            return evaluation_report(Path(pictures), self._client.jobs.progress).write(Path(out))

        def show(page: Path) -> None:
            tell(
                self, f"The report is in {page}.", "Open it", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(page))
            )

        if (pictures := pickers.folder(self, "Folder of labelled eyes")) and (
            out := pickers.folder(self, "Folder for the report")
        ):
            self._client.jobs.run(measure, show)
