"""A card as a table or a picture, and a board as a PDF, each in a file that the operator chooses."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QLocale, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize
from PySide6.QtWebEngineWidgets import QWebEngineView

from enclave.base import exporting
from enclave.base.errors import EnclaveError
from enclave.board import boards, results
from enclave.board.cards import Card
from enclave.store import Reader
from enclave.ui.context import Context
from enclave.ui.file_dialogs import TABLE_FILES, choose_new_file

_MARGIN_MM = 12


def save_rows(context: Context, card: Card, ending: str) -> None:
    """Every row of the card within the board's filter and period, also those that it has no room to show."""

    def write(db: Reader, path: Path) -> None:
        if card.kind == "note":
            exporting.write_table(path, [card.title or "Note"], [[card.markdown]])
        else:
            result = results.for_export(db, card.sql, boards.current(db).content)
            exporting.write_table(path, [column.name for column in result.columns], result.rows())

    def save(path: Path) -> None:
        context.tell(f"Saving {path.name}…")
        context.read(context, lambda db: write(db, path), _saved(context, path))

    wanted_first = dict(sorted(TABLE_FILES.items(), key=lambda kind: kind[1] != ending))
    choose_new_file(context.window, card.title or "Note", wanted_first, save)


def save_picture(context: Context, title: str, png: bytes) -> None:
    choose_new_file(context.window, title, {"PNG image": "png"}, lambda path: _write(context, path, png))


def save_pdf(context: Context, name: str) -> None:
    """Prints the page, whose print style shows nothing but the sheet that it has laid out."""

    def print_to(path: Path) -> None:
        def printed(pdf: QByteArray) -> None:
            if pdf.isEmpty():
                context.complain(EnclaveError("The board could not be printed. Try again.", "failed"))
            else:
                _write(context, path, bytes(pdf.data()))

        view = context.window.findChild(QWebEngineView)
        assert view is not None, "the page asked for this"
        view.page().printToPdf(printed, _paper())

    choose_new_file(context.window, name, {"PDF": "pdf"}, print_to)


def _paper() -> QPageLayout:
    is_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    margins = QMarginsF(*[_MARGIN_MM] * 4)
    return QPageLayout(size, QPageLayout.Orientation.Landscape, margins, QPageLayout.Unit.Millimeter)


def _write(context: Context, path: Path, content: bytes) -> None:
    def write() -> None:
        with exporting.replacing(path) as draft:
            draft.write_bytes(content)

    context.work(context, write, _saved(context, path))


def _saved(context: Context, path: Path) -> Callable[[object], None]:
    return lambda _: context.tell(f"Saved {path.name}.")
