"""Saves the changed prices as a file for the shop's platform."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from enclave import formats
from enclave.exporting import write_table
from enclave.inventory.price_files import PriceFile, mark_exported, price_files
from enclave.ui.context import Context
from enclave.ui.prompts import choose_new_file


def export_prices(context: Context, owner: QWidget) -> None:
    """One platform at a time. The prices of any other go on waiting."""

    def ask(files: list[PriceFile]) -> None:
        if files:
            name = f"New prices for {files[0].platform}" if files[0].platform else "New prices"
            choose_new_file(owner, name, {"CSV": "csv"}, lambda path: save(files[0], path))

    def save(file: PriceFile, path: Path) -> None:
        context.work(owner, lambda: _write(context, file, path), context.tell)

    context.read(owner, price_files, ask)


def _write(context: Context, file: PriceFile, path: Path) -> str:
    headings = list(dict.fromkeys(heading for row in file.rows for heading in row))
    write_table(path, headings, ([row.get(heading) for heading in headings] for row in file.rows))
    with context.store.write() as db:
        mark_exported(db, file.prices)
    message = f"Saved {formats.counted(len(file.prices), 'new price')} to {path}. Import it into your shop's platform."
    if any(cell and cell.startswith(tuple("=+-@")) for row in file.rows for cell in row.values()):
        message += " First remove the apostrophes that keep cells starting with =, +, - or @ from running as formulas."
    return message
