"""Dialogs that ask for a PIN or a passphrase."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from iris_desktop.errors import IrisError
from iris_desktop.settings import Change, checked_pin
from iris_desktop.ui.widgets.basic import button, column, entry, label, row, show_text


class SecretDialog(QDialog):
    def __init__(
        self,
        parent: QWidget | None,
        prompt: str,
        use: Callable[[str], object],
        check_new: Callable[[str], object] | None = None,
        keypad: bool = False,
    ) -> None:
        """A new secret is given to `check_new`, and then asked for once more.

        That and `use` may raise an `IrisError`, which is shown, and the dialog stays.
        """
        super().__init__(parent)
        self.setWindowTitle("Iris Desktop")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._use, self._check_new, self._first = use, check_new, ""
        self.secret, self.problem = entry("PIN" if keypad else "Passphrase"), label(role="problem", wrap=True)
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)
        keys = QGridLayout()
        for at, key in enumerate("123456789⌫0" if keypad else ""):
            pad = button(key, self.secret.backspace if key == "⌫" else partial(self.secret.insert, key))
            pad.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            pad.setAutoDefault(False)
            pad.setMinimumHeight(3 * self.fontMetrics().height())
            keys.addWidget(pad, at // 3, at % 3)
        self.ok = button("OK", self._submit, primary=True)
        self.ok.setDefault(True)
        layout = column(
            label(prompt, wrap=True), self.secret, keys, self.problem, row(self.ok, button("Cancel", self.reject))
        )
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.setMinimumWidth(22 * self.fontMetrics().height())

    def _submit(self) -> None:
        typed, first, self._first = self.secret.text(), self._first, ""
        self.secret.clear()
        try:
            if self._check_new and not first:
                self._check_new(typed)
                self._first = typed
                show_text(self.problem, "Enter it once more.", "heading")
            elif self._check_new and typed != first:
                show_text(self.problem, "The two differ. Start again.", "problem")
            else:
                self._use(typed)
                self.accept()
        except IrisError as error:
            show_text(self.problem, str(error), "problem")


def new_pin_dialog(parent: QWidget | None, save: Callable[[Change], object], note: str = "") -> SecretDialog:
    return SecretDialog(
        parent,
        f"Choose the operator's PIN, of four or more digits. {note}",
        lambda pin: save(lambda settings: settings.with_pin(pin)),
        check_new=checked_pin,
        keypad=True,
    )
