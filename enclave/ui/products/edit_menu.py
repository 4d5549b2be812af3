"""The Edit button of Products, and what it does with the selected ones."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from enclave.base import formats
from enclave.inventory import BY_HAND, catalogue, suppliers
from enclave.store import Reader, Writer
from enclave.ui.context import Context
from enclave.ui.products.editing import BulkEditDialog, NewProductDialog
from enclave.ui.table import DataTable
from enclave.ui.widgets import button


def with_selected(table: DataTable, then: Callable[[list[str]], object]) -> None:
    """Calls back with the ids of the selected products. A selected heading counts as all its variants."""
    table.read_selected(lambda rows: then(list(dict.fromkeys(key for row in rows for key in row["product_ids"]))))


def edit_together(context: Context, product_ids: list[str]) -> None:
    context.read(context, _names, lambda names: BulkEditDialog(context, product_ids, names[0]).open())


def edit_button(context: Context, table: DataTable, show: Callable[[str], object]) -> QPushButton:
    def add() -> None:
        context.read(table, _names, lambda names: NewProductDialog(context, *names, show).open())

    def archive(archived: bool, product_ids: list[str]) -> None:
        def write(db: Writer) -> str:
            products = formats.counted(len(catalogue.archive(db, product_ids, archived, BY_HAND)), "product")
            return (
                f"Archived {products}. The filter Archived lists them."
                if archived
                else f"Took {products} out of the archive."
            )

        context.write(table, write, context.tell)

    def enable() -> None:
        for action in on_selection:
            action.setEnabled(table.selected_count() > 0)

    opener = button("Edit ▾")
    opener.setAccessibleName("Edit")
    opener.setMenu(menu := QMenu(opener))
    menu.addAction("Add a product…", add)
    menu.addSeparator()
    on_selection = [
        menu.addAction("Edit the selected products…", lambda: with_selected(table, partial(edit_together, context))),
        menu.addAction("Archive", lambda: with_selected(table, partial(archive, True))),
        menu.addAction("Take out of the archive", lambda: with_selected(table, partial(archive, False))),
    ]
    menu.aboutToShow.connect(enable)
    return opener


def _names(db: Reader) -> tuple[list[str], list[str]]:
    """The suppliers' names and the categories' names."""
    categories = db.values("SELECT DISTINCT category FROM product_records WHERE category IS NOT NULL ORDER BY 1")
    return [supplier.name for supplier in suppliers.everyone(db)], categories
