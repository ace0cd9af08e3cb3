"""One look, in light and dark."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from iris_desktop.settings import Theme


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    bad: str
    series: tuple[str, str, str]  # told apart by line style and label as well


LIGHT = Colours(
    "#eef1f5",
    "#ffffff",
    "#cfd6df",
    "#17202b",
    "#566273",
    "#1463c8",
    "#ffffff",
    "#11703a",
    "#b3261e",
    ("#b85c00", "#7a3fb8", "#00796b"),
)
DARK = Colours(
    "#12161c",
    "#1c222b",
    "#343d4a",
    "#e8edf3",
    "#9aa7b8",
    "#5aa7ff",
    "#0b1420",
    "#5fd68c",
    "#ff8a80",
    ("#ffb454", "#c99bff", "#4fd1c0"),
)
PUPIL, LIMBUS = "#ffd600", "#00dcff"

_SHEET = """
QPushButton {{
    background: {c.panel}; border: 1px solid {c.border}; border-radius: 0.35em; padding: 0.45em 0.8em;
}}
QPushButton:hover {{ border-color: {c.muted}; }}
QPushButton:checked, QPushButton[primary=true] {{
    background: {c.accent}; color: {c.on_accent}; border-color: {c.accent};
}}
QPushButton:focus {{ border-color: {c.text}; }}
QPushButton:disabled {{ background: {c.window}; color: {disabled}; border-color: {c.border}; }}
QLineEdit, QPlainTextEdit {{
    background: {c.panel}; border: 1px solid {c.border}; border-radius: 0.35em; padding: 0.4em;
}}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {c.accent}; }}
QComboBox, QSpinBox, QDateEdit, QCheckBox {{ min-height: 1.8em; }}
QCheckBox::indicator {{ width: 1em; height: 1em; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {c.muted}; border-radius: 2px; background: {c.panel}; }}
QFrame#rail {{ background: {c.panel}; border-right: 1px solid {c.border}; }}
QFrame#rail QPushButton {{ border-color: transparent; text-align: left; padding: 0.75em 0.9em; }}
QFrame#rail QPushButton:focus {{ border-color: {c.text}; }}
QFrame#card {{ background: {c.panel}; border: 1px solid {c.border}; border-radius: 0.5em; }}
QDialog#pad {{ border: 2px solid {c.muted}; }}
QLabel[role=heading] {{ font-weight: 600; }}
QLabel[role=muted] {{ color: {c.muted}; }}
QLabel[role=problem] {{ color: {c.bad}; font-weight: 600; }}
QLabel[role=success] {{ color: {c.good}; font-weight: 600; }}
QLabel[role=notice] {{ font-size: 13pt; }}
QLabel[role=title] {{ font-size: 17pt; font-weight: 600; }}
QCalendarWidget QWidget#qt_calendar_navigationbar {{ background: {c.window}; }}
QCalendarWidget QToolButton {{ color: {c.text}; background: {c.window}; border: 0; padding: 0.3em 0.8em; }}
QCalendarWidget QToolButton::menu-indicator {{ image: none; }}
/* Qt's own arrow icons are black, whatever the theme. */
#qt_calendar_prevmonth, #backButton {{ qproperty-toolButtonStyle: ToolButtonTextOnly; qproperty-text: "◀"; }}
#qt_calendar_nextmonth, #forwardButton {{ qproperty-toolButtonStyle: ToolButtonTextOnly; qproperty-text: "▶"; }}
#toParentButton {{ qproperty-toolButtonStyle: ToolButtonTextOnly; qproperty-text: "▲"; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QScrollBar {{ background: {c.window}; }}
QScrollBar::handle {{ background: {disabled}; border-radius: 4px; margin: 3px; min-width: 8px; min-height: 8px; }}
QScrollBar::handle:vertical {{ min-height: 2em; }}
QScrollBar::handle:horizontal {{ min-width: 2em; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QTableView, QListWidget {{ border: 1px solid {c.border}; }}
QHeaderView::section {{
    background: {c.panel}; color: {c.muted}; border: 0; border-bottom: 1px solid {c.border}; padding: 0.25em;
}}
QTabBar::tab {{ padding: 0.5em 0.9em; background: transparent; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ border-color: {c.accent}; }}
QTabWidget::pane {{ border: 0; }}
QStatusBar::item {{ border: 0; }}
"""

_current = LIGHT


def colours() -> Colours:
    return _current


def apply_theme(theme: Theme) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    c = _current = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    palette, role, disabled = QPalette(QColor(c.panel), QColor(c.window)), QPalette.ColorRole, "#808a98"
    for roles, colour in (
        ((role.Base, role.ToolTipBase), c.panel),
        ((role.AlternateBase,), c.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), c.text),
        ((role.PlaceholderText,), c.muted),
        ((role.Highlight, role.Accent, role.Link), c.accent),
        ((role.HighlightedText,), c.on_accent),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(disabled))
    app.setPalette(palette)
    app.setStyleSheet(_SHEET.format(c=c, disabled=disabled))
