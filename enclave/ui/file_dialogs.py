"""Asks for files and folders. Each dialog calls back once it is answered, and the next starts in the same folder."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

# Each file type's name in the dialog, and its extension.
TABLE_FILES = {"CSV": "csv", "Excel workbook": "xlsx"}
_ANY_FILE = "All files (*)"


class _FileDialog(QFileDialog):
    last_folder: Path | None = None

    def __init__(self, parent: QWidget, title: str, mode: QFileDialog.FileMode, filters: list[str]) -> None:
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        start = next((folder for folder in (self.last_folder, documents) if folder and folder.is_dir()), Path.home())
        super().__init__(parent, title, str(start))
        self.setFileMode(mode)
        self.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
        self.resize(820, 500)
        if filters:
            self.setNameFilters(filters)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def ask(self, then: Callable[[list[Path]], object]) -> None:
        def chosen(names: list[str]) -> None:
            paths = [Path(name) for name in names]
            _FileDialog.last_folder = paths[0] if paths[0].is_dir() else paths[0].parent
            then(paths)

        self.filesSelected.connect(chosen)
        self.open()


def choose_new_file(parent: QWidget, name: str, types: Mapping[str, str], then: Callable[[Path], object]) -> None:
    """`name` is the suggested file name, without its extension."""
    endings = {f"{kind} (*.{ending})": ending for kind, ending in types.items()}
    dialog = _FileDialog(parent, "Save as", QFileDialog.FileMode.AnyFile, list(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(types.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(re.sub(r'[\x00-\x1f\\/:*?"<>|.]+', " ", name).strip()[:100])
    dialog.ask(lambda paths: then(paths[0]))


def choose_file(parent: QWidget, title: str, types: Mapping[str, str], then: Callable[[Path], object]) -> None:
    filters = [*(f"{kind} (*.{ending})" for kind, ending in types.items()), _ANY_FILE]
    _FileDialog(parent, title, QFileDialog.FileMode.ExistingFile, filters).ask(lambda paths: then(paths[0]))


def choose_files(
    parent: QWidget, title: str, kind: str, suffixes: Iterable[str], then: Callable[[list[Path]], object]
) -> None:
    filters = [f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})", _ANY_FILE]
    _FileDialog(parent, title, QFileDialog.FileMode.ExistingFiles, filters).ask(then)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _FileDialog(parent, title, QFileDialog.FileMode.Directory, []).ask(lambda paths: then(paths[0]))


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
