"""Settings > Sources."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from enclave.base import formats
from enclave.ingest import sources
from enclave.ingest.sources import Source, SourceSales
from enclave.store import Reader, Topic, Writer, locations
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog, confirm
from enclave.ui.widgets import Placeholder, Slot, button, column, form, frame, label, name_box, row

_ABOUT = (
    "A source is one place where you take orders: a web shop, a till, a marketplace. An import replaces only its own "
    "source's orders."
)

Listed = tuple[Sequence[tuple[Source, SourceSales]], dict[int, str]]


class SourcesPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._locations: dict[int, str] = {}
        self._cards = Slot()
        self._cards.fill(Placeholder("", "Loading…"))
        self.setLayout(column(label(_ABOUT, "muted", wrap=True), self._cards, None, spacing=12))
        context.watch(self, {Topic.IMPORTS, Topic.ORDERS}, _read, self._show)

    def _show(self, listed: Listed) -> None:
        found, self._locations = listed
        empty = Placeholder("No sources yet", "Import orders, and say in the wizard where they were taken.")
        self._cards.fill(column(*(self._card(*each) for each in found)) if found else empty)

    def _card(self, source: Source, sales: SourceSales) -> QWidget:
        days = f"{formats.day(sales.first_day)} to {formats.day(sales.last_day)}"
        figures = f"{formats.counted(sales.lines, 'order line')} · {self._context.money(sales.revenue)} · {days}"
        buttons = {
            "Rename": button("Rename…", partial(self._rename, source)),
            "Choose the location of": button("Location…", partial(self._locate, source)),
            "Remove": button("Remove…", partial(self._remove, source, sales), "danger"),
        }
        for action, each in buttons.items():
            each.setAccessibleName(f"{action} {source.name}")
        about = column(
            label(source.name, "heading", wrap=True),
            label(figures if sales.lines else "No orders", "muted", wrap=True),
            label(f"Its sales come off the stock at {self._locations[source.location_id]}.", "muted", wrap=True),
            spacing=2,
        )
        layout = row(about, *buttons.values(), margin=12)
        layout.setStretch(0, 1)
        return frame(layout, "card")

    def _rename(self, source: Source) -> None:
        name = QLineEdit(source.name, maxLength=sources.LONGEST_NAME)
        name.selectAll()
        hint = "Its later exports still find it. A board that filters by the old name needs the new one."
        self._ask(
            f"Rename {source.name}", hint, "Name", name, lambda db, text: sources.rename(db, source.source_id, text)
        )

    def _locate(self, source: Source) -> None:
        box = name_box([self._locations[source.location_id], *self._locations.values()])
        hint = "Choose a location, or type a new one. A product that has no count there comes off the main location."
        title = f"Where does {source.name} sell from?"
        self._ask(title, hint, "Location", box, lambda db, text: sources.locate(db, source.source_id, text))

    def _ask(
        self, title: str, hint: str, caption: str, field: QLineEdit | QComboBox, change: Callable[[Writer, str], None]
    ) -> None:
        dialog = SavingDialog(self._context, title, self)

        def prepare() -> Callable[[Writer], None]:
            text = field.text() if isinstance(field, QLineEdit) else field.currentText()
            return lambda db: change(db, text)

        fields = form([(caption, field)])
        dialog.lay_out(label(hint, "muted", wrap=True), fields, dialog.problem, dialog.saving("Save", prepare))
        dialog.open()

    def _remove(self, source: Source, sales: SourceSales) -> None:
        context = self._context
        text = (
            f"This deletes its {formats.counted(sales.lines, 'order line')}, worth {context.money(sales.revenue)}, and "
            "the customers who bought only there. What it sold no longer comes off the stock, and earlier imports "
            "can no longer be undone.\n\nThe shop is backed up first, so File > Restore can bring it back."
        )

        def remove() -> None:
            work = partial(sources.remove, context.store, source.source_id)
            context.work(context, work, lambda _: context.tell(f"Removed {source.name}."))

        confirm(self, f"Remove {source.name}?", text, "Remove it with its orders", remove)


def _read(db: Reader) -> Listed:
    return sources.with_sales(db), locations.names(db)
