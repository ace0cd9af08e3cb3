"""File dialogs."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QHeaderView, QTreeView, QWidget

from iris_desktop.capture.pictures import PICTURE_SUFFIXES, VIDEO_SUFFIXES


def _filter(title: str, suffixes: set[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in sorted(suffixes))});;All files (*)"


PICTURES = _filter("Pictures", PICTURE_SUFFIXES)
RECORDINGS = _filter("Pictures and videos", PICTURE_SUFFIXES | VIDEO_SUFFIXES)
SHEETS = _filter("CSV files", {".csv", ".tsv", ".txt"})
SHARE = 0.8  # of the window, for Qt's own dialog, whose columns are cut short at its usual size


def _ask(dialog: QFileDialog, parent: QWidget, mode: QFileDialog.FileMode) -> list[str]:
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.resize((parent.window().size() * SHARE).expandedTo(dialog.sizeHint()))
    if listing := dialog.findChild(QTreeView, "treeView"):  # the system's dialog has none
        listing.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return chosen


def existing_file(parent: QWidget, title: str, kinds: str = "") -> str:
    chosen = _ask(QFileDialog(parent, title, filter=kinds), parent, QFileDialog.FileMode.ExistingFile)
    return chosen[0] if chosen else ""


def existing_files(parent: QWidget, title: str, kinds: str) -> list[str]:
    return _ask(QFileDialog(parent, title, filter=kinds), parent, QFileDialog.FileMode.ExistingFiles)


def folder(parent: QWidget, title: str) -> str:
    dialog = QFileDialog(parent, title)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    chosen = _ask(dialog, parent, QFileDialog.FileMode.Directory)
    return chosen[0] if chosen else ""


def new_file(parent: QWidget, title: str, suggestion: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(suggestion)
    chosen = _ask(dialog, parent, QFileDialog.FileMode.AnyFile)
    return Path(chosen[0]) if chosen else None
