"""The list of past imports, with Undo for the latest."""

from enclave.base import formats
from enclave.ingest import history
from enclave.ingest.history import PastImport
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog, confirm
from enclave.ui.table import DataTable, Listing, Sort, TableColumn, TagColumn
from enclave.ui.widgets import Placeholder, button, label, row

_COLUMNS = (
    TableColumn("imported_at", "When", "moment", 70),
    TableColumn("title", "Files"),
    TableColumn("contents", "Contents"),
    TagColumn("state", "Status", width=90, tone=lambda each: "warn" if each["undone_at"] else None),
)
_ROWS = Listing("SELECT *, if(undone_at IS NULL, 'Imported', 'Undone') AS state FROM imports", "import_id")
_KEPT = "What you have done here since stays: counts, receipts, prices and costs."


class PastImportsDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Past imports")
        self._context = context
        self._latest: PastImport | None = None
        empty = Placeholder("No imports yet", "Drop an export from your shop's platform on the window.")
        newest_first = Sort("imported_at", descending=True)
        self.table = DataTable(context, "Past imports", _COLUMNS, _ROWS, newest_first, {Topic.IMPORTS}, empty)
        self._changes = label(role="muted", wrap=True)
        self._undo = button("Undo the latest…", self._ask)
        self._undo.setEnabled(False)
        answers = row(self._undo, None, button("Close", self.accept))
        self.lay_out(self.table, self._changes, answers, width=900, height=520)
        self.table.selection_changed.connect(self._show_changes)
        context.watch(self, {Topic.IMPORTS}, history.to_undo, self._offer)

    def _offer(self, latest: PastImport | None) -> None:
        self._latest = latest
        self._show_changes()

    def _show_changes(self) -> None:
        chosen, latest = self.table.current(), self._latest
        self._undo.setEnabled(latest is not None and (chosen is None or chosen["import_id"] == latest.import_id))
        hint = f"Select an import to see what it changed. The newest {history.UNDOABLE} can be undone in turn."
        self._changes.setText(chosen["changes"] or "It added no orders and changed no figure." if chosen else hint)

    def _ask(self) -> None:
        if latest := self._latest:
            text = (
                f"{latest.title}, imported {formats.moment(latest.imported_at)}: {latest.contents}.\n{latest.changes}"
            )
            confirm(self, "Undo this import?", f"{text}\n\n{_KEPT}", "Undo it", lambda: self._write(latest))

    def _write(self, latest: PastImport) -> None:
        context = self._context
        context.write(
            context,
            lambda db: history.undo(db, latest.import_id),
            lambda _: context.tell(f"Undid the import of {latest.title}."),
        )
