"""Why a figure changed between two periods."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from enclave.analysis.causes import find_causes
from enclave.analysis.figures import Change, Ledger
from enclave.analysis.metrics import Metric
from enclave.analysis.slices import Lens, Slice
from enclave.base.errors import EnclaveError
from enclave.periods import Period, require_trading_span
from enclave.store import Reader, literal


@dataclass(frozen=True)
class Cause:
    part: Slice
    change: Change
    # Its change in the lines that no stronger cause covers. These and the rest's add up to the whole change.
    step: Decimal


@dataclass(frozen=True)
class Explanation:
    metric: Metric
    period: Period
    baseline: Period
    scope: Slice
    # The days for which the shop has orders.
    span: Period
    change: Change
    causes: list[Cause]
    rest: Change
    # Products that sold less, have no stock, and have not sold since.
    out_of_stock: frozenset[str]
    ledger: Ledger

    @property
    def is_comparable(self) -> bool:
        """Where one of the periods has nothing, no slice can differ from the rest."""
        return bool(self.change.before.mask and self.change.after.mask)

    def out_of_stock_in(self, change: Change) -> list[str]:
        """The greatest loss first."""
        losses = {
            product: before.value - after.value
            for product, (before, after) in change.by_product.items()
            if product and product in self.out_of_stock and after.value < before.value
        }
        return sorted(losses, key=lambda product: -losses[product]) if change.difference < 0 else []

    def caveats(self) -> list[str]:
        """What makes the two periods an unequal match."""
        covered = {each: each.days_within(self.span) for each in (self.baseline, self.period)}
        partial = [
            f"Orders cover {f'only {days}' if days else 'none'} of the {each.days} days of {each.name}."
            for each, days in covered.items()
            if days < each.days
        ]
        if partial or self.period.days == self.baseline.days or self.period.grain == self.baseline.grain == "year":
            return partial
        return [f"{self.period.days} days against {self.baseline.days}."]


def explain(
    db: Reader, lens: Lens, metric: Metric, period: Period, baseline: Period | None = None, scope: Slice = ()
) -> Explanation:
    baseline = baseline or period.previous()
    span = require_trading_span(db)
    if not period.days_within(span):
        raise EnclaveError(f"There are no orders in {period.name}. They run from {span.name}.", "not_found")
    if period.days_within(baseline):
        raise EnclaveError(f"{baseline.name} overlaps {period.name}. Choose a baseline with other days.")
    parts = find_causes(db, lens, metric, baseline, period, scope)
    ledger = Ledger(db, lens, metric, (baseline, period), scope, parts)
    change, rest = ledger.change(), ledger.change(outside=parts)
    causes = [
        Cause(part, ledger.change(part), ledger.change(part, parts[:n]).difference) for n, part in enumerate(parts)
    ]
    # Somewhere in a whole shop something has always run out, so it is worth saying only of a slice.
    sold = change.by_product if (parts or scope) and metric.name != "returns" else {}
    out_of_stock = _out_since(db, period, sold)
    return Explanation(metric, period, baseline, scope, span, change, causes, rest, out_of_stock, ledger)


def _out_since(db: Reader, period: Period, products: Collection[str | None]) -> frozenset[str]:
    """A product at zero stock has been out since its last sale, so one that sold later was not out then."""
    empty = {each for each in db.values("SELECT product_id FROM products WHERE stock <= 0") if each in products}
    if not empty:
        return frozenset()
    sold_later = f"""SELECT DISTINCT product_id FROM orders
                     WHERE order_date > ? AND revenue > 0 AND product_id IN ({", ".join(map(literal, empty))})"""
    return frozenset(empty.difference(db.values(sold_later, [period.last])))
