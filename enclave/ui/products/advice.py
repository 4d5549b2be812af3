"""The note above the products: what the shop lacks, and what Enclave proposes."""

from decimal import Decimal

from PySide6.QtWidgets import QFrame

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.inventory import not_goods
from enclave.store import Reader
from enclave.ui.context import Context
from enclave.ui.products.catalogue_facts import CatalogueFacts
from enclave.ui.products.not_goods import review_not_goods
from enclave.ui.products.rows import Filter, listing
from enclave.ui.table import Sort
from enclave.ui.widgets import button, label, row


class Advice(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "note")
        self._context = context
        self._facts: CatalogueFacts | None = None
        self._words = label(wrap=True)
        self._review = button("Review…", lambda: review_not_goods(context))
        self._use_levels = button("Use proposed levels", self._adopt_levels)
        self._lead_times = button("Enter lead times", lambda: context.view_wanted.emit("restock", {"suppliers": True}))
        self._import = button("Import…", lambda: context.import_wanted.emit([]))
        layout = row(4, self._words, self._review, self._lead_times, self._use_levels, self._import, margin=6)
        layout.setStretchFactor(self._words, 1)
        self.setLayout(layout)
        self.hide()

    def show_facts(self, facts: CatalogueFacts) -> None:
        self._facts = facts
        # A reorder level is useless without a stock count to compare it with.
        offers_levels = facts.proposed_levels > 0 and "stock counts" not in facts.missing
        sentences = [not_goods.doubt(facts.charges)] if facts.charges else []
        # No platform exports lead times, and one for each supplier is quickly typed.
        lacks_only_lead_times = facts.missing == ["lead times"]
        if lacks_only_lead_times:
            sentences.append("Your suppliers have no lead times yet.")
        elif facts.missing and len(facts.figures):
            *others, last = facts.missing
            missing = f"{', '.join(others)} or {last}" if others else last
            sentences.append(f"There are no {missing} yet. Import a product file that has them.")
        if offers_levels:
            products = formats.counted(facts.proposed_levels, "product has", "products have")
            sentences.append(f"{products} no reorder level, so one is proposed from sales.")
        self._words.setText(" ".join(sentences))
        self.setVisible(bool(sentences))
        self._review.setVisible(bool(facts.charges))
        self._use_levels.setVisible(offers_levels)
        self._lead_times.setVisible(lacks_only_lead_times)
        self._import.setVisible(bool(facts.missing) and not lacks_only_lead_times)

    def _adopt_levels(self) -> None:
        def proposed(db: Reader) -> dict[str, Decimal]:
            rows = listing(self._facts, Filter(shown="Proposed level"))
            return dict(rows.stream(db, Sort("product_id"), ["product_id", "proposed_level"]))

        origin = Origin(OPERATOR.name, "Proposed from the forecast and the lead time.")
        self._context.write(
            self,
            lambda db: inventory.edit(db, "reorder_level", proposed(db), origin),
            lambda changes: self._context.tell(f"Set {formats.counted(len(changes), 'reorder level')}."),
        )
