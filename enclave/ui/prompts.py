"""Questions to the operator. None of them blocks: each calls back once it is answered."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QWidget

from enclave.ui.widgets import ButtonRole, button, column, label, row

# File types: what the operator reads, and the ending.
TABLE_FILES = {"CSV": "csv", "Excel workbook": "xlsx"}


class Dialog(QDialog):
    """Deleted once closed. Show it with `open()`, never `exec()`."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: QWidget | QLayout, width: int = 460) -> None:
        self.setLayout(column(label(self.windowTitle(), "heading", wrap=True), *parts, spacing=14, margin=20))
        self.setMinimumWidth(width)
        self.resize(width, self.heightForWidth(width))

    def answers(self, verb: str, accept: Callable[[], object], role: ButtonRole = "primary") -> QLayout:
        """Cancel, and the button that does it. Enter presses that one, unless it is dangerous."""
        do = button(verb, accept, role)
        do.setDefault(role == "primary")
        return row(None, button("Cancel", self.reject), do)


def confirm(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    dialog = Dialog(parent, title)
    dialog.lay_out(label(text, wrap=True), dialog.answers(verb, dialog.accept, "danger"))
    dialog.accepted.connect(lambda: then())
    dialog.open()


def inform(parent: QWidget | None, title: str, text: str) -> Dialog:
    dialog = Dialog(parent, title)
    words = label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    close = button("Close", dialog.accept, "primary")
    close.setDefault(True)
    dialog.lay_out(words, row(None, close))
    dialog.open()
    return dialog


def choose_new_file(parent: QWidget, name: str, types: Mapping[str, str], then: Callable[[Path], object]) -> None:
    """`name` is the suggestion, without its ending."""
    endings = {f"{kind} (*.{ending})": ending for kind, ending in types.items()}
    dialog = _file_dialog(parent, "Save as", list(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(types.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(re.sub(r'[\x00-\x1f\\/:*?"<>|.]+', " ", name).strip()[:100])
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def choose_file(parent: QWidget, title: str, types: Mapping[str, str], then: Callable[[Path], object]) -> None:
    filters = [f"{kind} (*.{ending})" for kind, ending in types.items()]
    dialog = _file_dialog(parent, title, [*filters, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, documents if Path(documents).is_dir() else str(Path.home()))
    dialog.setNameFilters(filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
