"""Works out what a batch would change in a store, without changing anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.base import formats
from enclave.base.formats import counted, shown
from enclave.ingest import counts, order_ids, overlaps, products
from enclave.ingest.batch import Batch
from enclave.ingest.counts import Counts
from enclave.ingest.decisions import Answer, Decisions, Note, Unsettled
from enclave.ingest.differences import LABELS, Difference
from enclave.ingest.overlaps import Overlaps
from enclave.ingest.totals import Facts, ImportTotals, present
from enclave.store import Reader

_MOST_EXAMPLES = 3
_KEEP_STOCK = Answer("Keep my stock", {"keep_stock": True})
_OVERWRITE = Answer("Take the file's figures", {"overwrite_edits": True})


@dataclass(frozen=True)
class Replaced:
    """The stored orders and lines that the batch replaces."""

    orders: int
    # Stored orders that are only extended: the batch adds a refund to a stored sale, or the sale to a stored refund.
    extended_orders: int
    lines: int
    revenue: Decimal


@dataclass(frozen=True)
class Comparison:
    """What a batch would change. The operator previews it, and `writing` applies it."""

    batch: Batch
    decisions: Decisions
    # The store's `revision` at the time of the comparison. The write is refused if that has changed.
    revision: object
    # How many order lines, products, customers and offers the store has.
    stored_rows: int
    totals: ImportTotals
    overlaps: Overlaps
    # The staging table from `order_ids.assign`.
    order_ids: str
    replaced: Replaced
    new_products: int
    # The names of the new products that look like postage or fees.
    charges: Sequence[str]
    counts: Counts
    # Conflicts with the operator's own edits come first, and figures that the store lacked come last.
    differences: Sequence[Difference]

    @property
    def is_first(self) -> bool:
        return not self.stored_rows

    @property
    def source_names(self) -> str:
        return ", ".join(dict.fromkeys(each.name for each in self.overlaps.sources.values()))

    def facts(self) -> Facts:
        """A summary of the changes, as labels and formatted values."""
        totals, replaced = self.totals, self.replaced
        added = totals.orders - replaced.orders - replaced.extended_orders
        gain = totals.revenue - replaced.revenue
        changed = {
            label: sum(each.figure == figure and not each.kept for each in self.differences)
            for figure, label in (LABELS | {"stock": "Count"}).items()
        }
        return present(
            ("Source", totals.lines, self.source_names),
            ("Orders added", totals.orders, formats.number(added)),
            ("Orders replaced", totals.orders, formats.number(replaced.orders)),
            ("Orders joined by a refund", replaced.extended_orders, formats.number(replaced.extended_orders)),
            ("Lines that these replace", replaced.lines, formats.number(replaced.lines)),
            ("Change in revenue", replaced.lines, "+" * (gain > 0) + formats.money(gain, totals.currency)),
            ("New products", self.new_products, formats.number(self.new_products)),
            *((f"{label}s that change", number, formats.number(number)) for label, number in changed.items()),
        )

    def notes(self) -> list[Note]:
        """The warnings to show. Each conflict with the operator's own edits is reported, whichever side wins."""
        notes = []
        for is_stock, kept, outcome, remedies in (
            (True, False, "The file's count replaces that.", (_KEEP_STOCK,)),
            (True, True, "Your stock is kept.", ()),
            (False, False, "The file replaces what you typed.", ()),
            (False, True, "What you typed is kept.", (_OVERWRITE,)),
        ):
            if conflicts := [each for each in self.conflicts(of_stock=is_stock) if each.kept == kept]:
                notes.append(Note(f"{self._described(conflicts)} {outcome}", remedies))
        return [*notes, *map(Note, self.overlaps.notes), *self.counts.notes]

    def conflicts(self, *, of_stock: bool) -> list[Difference]:
        return [each for each in self.differences if each.work and (each.figure == "stock") == of_stock]

    def question(self) -> Unsettled | None:
        """The next conflict to ask the operator about, if any.

        Where nobody can be asked, `notes` reports the default.
        """
        if self.decisions.keep_stock is None and (conflicts := self.conflicts(of_stock=True)):
            return Unsettled(
                f"{self._described(conflicts)} Does the file know of that?",
                Answer("No: keep my stock", _KEEP_STOCK.changes),
                Answer("Yes: take the file's count", {"keep_stock": False}),
            )
        if self.decisions.overwrite_edits is None and (conflicts := self.conflicts(of_stock=False)):
            return Unsettled(
                self._described(conflicts),
                Answer("Keep my figures", {"overwrite_edits": False}),
                _OVERWRITE,
            )
        return None

    def _described(self, conflicts: Sequence[Difference]) -> str:
        currency = self.totals.currency
        examples = [
            f"{shown(each.name)} has a {LABELS[each.figure].lower()} of {each.written(each.before, currency)} "
            f"({each.work}), and the file makes it {each.written(each.after, currency)}."
            for each in conflicts[:_MOST_EXAMPLES]
        ]
        more = len(conflicts) - _MOST_EXAMPLES
        return " ".join(examples + [f"The same goes for {counted(more, 'more figure')}."] * (more > 0))


def compare(db: Reader, batch: Batch, decisions: Decisions) -> Comparison:
    """Raises `Unsettled` if it cannot tell whether some of the batch's orders are already in the store."""
    staging = batch.staging
    staging.report("Comparing with the shop")
    found = overlaps.find(db, batch, decisions.overlap)
    batch = found.batch
    replaced = Replaced(
        *staging.row(f"SELECT count(*) FILTER (NOT adds_to), count(*) FILTER (adds_to) FROM {found.known}"),
        *staging.row(f"SELECT count(*), coalesce(sum(revenue), 0) FROM {found.replaced}"),
    )
    stock = counts.compare(db, batch, decisions)
    differences = [*stock.differences, *products.compare(db, batch, decisions)]
    differences.sort(key=lambda each: (not each.work, each.before is None))
    new_products, charges = products.newcomers(db, batch)
    totals, ids = ImportTotals.of(batch, found.lines), order_ids.assign(db, staging, found)
    rows = sum(
        db.value(f"SELECT count(*) FROM {each}") for each in ("orders", "product_records", "customers", "offers")
    )
    return Comparison(
        batch, decisions, revision(db), rows, totals, found, ids, replaced, new_products, charges, stock, differences
    )


def revision(db: Reader) -> object:
    """A value that changes whenever the store changes in a way that would invalidate a comparison."""
    return db.row("""
        SELECT (SELECT (count(*), count(undone_at)) FROM imports), (SELECT count(*) FROM product_changes),
               (SELECT count(*) FROM orders), (SELECT bit_xor(hash(sources)) FROM sources),
               (SELECT bit_xor(hash(locations)) FROM locations), (SELECT count(*) FROM stock_movements),
               (SELECT bit_xor(hash(synced_records)) FROM synced_records WHERE kind <> 'file')
    """)
