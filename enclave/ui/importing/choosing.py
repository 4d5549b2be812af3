"""Asks what to import. It takes dropped files itself, since the window behind it cannot."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from enclave.importing.read.files import SUFFIXES
from enclave.ui.file_dialogs import choose_files, choose_folder, dropped_files
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Placeholder, button, frame, label, row

_WHAT = (
    "Bring in orders, products with stock, customers or a supplier's price list. Exports from Shopify, WooCommerce, "
    "Square, Etsy, Amazon and others are recognised, and so are spreadsheets of your own."
)
_SAFE = "Your files stay on this computer. Nothing changes until you have checked the totals."


class ChooseFiles(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[list[Path]], object]) -> None:
        super().__init__(parent, "Import")
        self._then = then
        self.setAcceptDrops(True)
        files = button("Choose files…", self._choose_files, "primary")
        files.setDefault(True)
        folder = button("Choose a folder…", lambda: choose_folder(self, "Import", lambda path: self._take([path])))
        target = frame(
            row(Placeholder("Drop files here", "CSV, Excel, OpenDocument, Parquet, JSON or a zip")), "target"
        )
        answers = row(button("Cancel", self.reject), None, folder, files)
        self.lay_out(label(_WHAT, wrap=True), target, label(_SAFE, "small", wrap=True), answers, width=540)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(dropped_files(event))

    def _choose_files(self) -> None:
        choose_files(self, "Import", "Shop data", SUFFIXES, self._take)

    def _take(self, paths: list[Path]) -> None:
        self.accept()
        self._then(paths)
