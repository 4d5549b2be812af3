"""The history of changes: what changed, who proposed it and why. Selected changes can be reverted."""

from dataclasses import dataclass
from typing import Any

from enclave.base import formats
from enclave.inventory import BY_HAND, Position, history, reverting, wording
from enclave.inventory.history import Fact, HistoryEntry
from enclave.store import Reader, Topic, Writer
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.table import DataTable, Listing, Row, Sort, TableColumn
from enclave.ui.widgets import Placeholder, button, column, frame, label, row, scrolling

_FACT = """struct_pack(kind, product_id, before, after, restock_number, quantity, location, destination, name_before,
                       name_after, purchase_order) AS fact"""


@dataclass(frozen=True)
class _FactColumn(TableColumn):
    def text(self, value: Any, currency: str | None) -> str:
        fact = Fact(**{name: each for name, each in value.items() if name != "purchase_order"})
        return wording.described(fact, value["purchase_order"], currency)


_COLUMNS = (
    TableColumn("changed_at", "When", "moment", 70),
    TableColumn("name", "Product"),
    _FactColumn("fact", "Change"),
    TableColumn("proposed_by", "Proposed by", tone=lambda e: None if e["proposed_by"] == BY_HAND.by else "accent"),
    TableColumn("note", "Why"),
)
_EXPORTED = (
    *_COLUMNS[:2],
    TableColumn("product_id", "Product id"),
    *(TableColumn(name, name.replace("_", " ").capitalize()) for name in ("kind", "before", "after", "restock_number")),
    *(TableColumn(name, name.capitalize()) for name in ("quantity", "location", "destination")),
    *_COLUMNS[3:],
)


class HistoryDialog(Dialog):
    """Of one product, or of the whole shop."""

    def __init__(self, context: Context, product: Position | None = None) -> None:
        super().__init__(context.window, f"History of {product.name}" if product else "History")
        self._context = context
        self._chosen: int | None = None
        listing = Listing(
            f"""
            SELECT *, {_FACT}, nullif(concat_ws(' ',
                if(reverted, 'Reverted.', NULL), if(reverts IS NULL, NULL, 'A revert.'), nullif(reason, '')
            ), '') AS note
            FROM ({history.ENTRIES}) WHERE product_id = $product_id OR $product_id IS NULL
            """,
            "change_id",
            {"product_id": product.product_id if product else None},
        )
        empty = Placeholder(
            "No changes yet", "Edits, changes of stock and purchase orders appear here, whoever proposed them."
        )
        newest_first = Sort("changed_at", descending=True)
        self.table = DataTable(
            context, "History", _COLUMNS, listing, newest_first, {Topic.PRODUCTS}, empty, multiple=True
        )
        self._why, self._obstacle = label(wrap=True), label(role="muted", wrap=True)
        words = scrolling(frame(column(self._why, self._obstacle, None, spacing=2)))
        words.setFixedHeight(56)
        self._revert = button("Revert", lambda: self.table.read_selected(self._write))
        self._revert.setEnabled(False)
        export = button("Export…", lambda: self.table.export(_EXPORTED))
        self.lay_out(
            self.table, words, row(self._revert, None, export, button("Close", self.accept)), width=900, height=540
        )
        self._entry = context.watch(self, {Topic.PRODUCTS}, self._read, self._show)
        self.table.selection_changed.connect(self._select)

    def _select(self) -> None:
        current, count = self.table.current(), self.table.selected_count()
        self._chosen = current["change_id"] if current and count == 1 else None
        self._revert.setText(f"Revert {formats.counted(count, 'change')}" if count > 1 else "Revert")
        self._revert.setEnabled(False)
        self._entry.refresh()

    def _read(self, db: Reader) -> tuple[HistoryEntry, str | None] | None:
        if (chosen := self._chosen) is None:
            return None
        entry = history.entry(db, chosen)
        return entry, reverting.obstacle(db, entry)

    def _show(self, found: tuple[HistoryEntry, str | None] | None) -> None:
        entry, obstacle = found or (None, None)
        self._why.setText(f"{entry.proposed_by}: {entry.reason}" if entry and entry.reason else "")
        self._why.setHidden(not self._why.text())
        self._obstacle.setText(f"This cannot be reverted. {obstacle}" if obstacle else "")
        self._revert.setEnabled(obstacle is None if entry else self.table.selected_count() > 1)

    def _write(self, selected: list[Row]) -> None:
        """Reverts all or none. The newest goes first, because it would block an older change of the same figure."""

        def revert(db: Writer) -> None:
            for change_id in sorted((each["change_id"] for each in selected), reverse=True):
                reverting.revert(db, change_id, BY_HAND)

        self._revert.setEnabled(False)
        if len(selected) > 1:
            self.table.view.clearSelection()
        self._context.write(self, revert, failed=lambda error: self._obstacle.setText(error.message))
