"""Why a figure changed between two periods."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.analysis import movers, one_offs
from enclave.analysis.causes import LEFT_BEHIND, find_causes
from enclave.analysis.figures import FigureChange, Ledger, Part, relative, total
from enclave.analysis.metrics import Metric
from enclave.analysis.one_offs import OneOff
from enclave.analysis.slices import Lens, Slice
from enclave.analysis.trading_days import Days, count_days
from enclave.base.errors import EnclaveError
from enclave.periods import Period, require_trading_span, rolling
from enclave.store import Reader, literals

# A cause must make at least this share of the change.
_LEAST_OF_CHANGE = Decimal("0.05")
_MOST_MOVERS = 5


@dataclass(frozen=True)
class Cause:
    part: Slice
    change: FigureChange
    # What it adds to the change, leaving out the lines of a one-off order and of stronger causes.
    step: Decimal


@dataclass(frozen=True)
class Explanation:
    metric: Metric
    period: Period
    baseline: Period
    scope: Slice
    # The days for which the shop has orders.
    span: Period
    change: FigureChange
    causes: list[Cause]
    # Slices that moved too little to explain anything, and stand out by not following the rest.
    left_behind: list[Slice]
    # The lines outside all causes.
    rest: FigureChange
    # Candidates, the largest move first. The ledger has their figures.
    movers: list[Slice]
    one_off: OneOff | None
    days: Days
    # Products that sold less, have no stock, and have not sold since.
    out_of_stock: frozenset[str]
    ledger: Ledger

    @property
    def is_comparable(self) -> bool:
        """False if one of the periods has no lines, since no slice can then differ from the rest."""
        return bool(self.change.before.mask and self.change.after.mask)

    @property
    def days_matter(self) -> bool:
        return self.is_comparable and abs(self.days.step) > _LEAST_OF_CHANGE * abs(self.change.difference)

    def is_against(self, difference: Decimal) -> bool:
        return difference * self.change.difference < 0

    def lags(self, cause: Cause) -> bool:
        """Whether the cause moved the same way as the rest but less far, and so held the change back."""
        own, rest = cause.change.fraction, self.rest.fraction
        if not own or not rest or min(cause.change.before.value, self.rest.before.value) <= 0:
            return False
        return 0 < own / rest < 1 and not self.is_against(cause.step)

    def in_order(self, moved: Sequence[Slice]) -> list[Slice]:
        """The movers to show, those in the change's own direction first."""
        return sorted(moved[:_MOST_MOVERS], key=lambda part: self.is_against(self.ledger.change(part).difference))

    def out_of_stock_in(self, change: FigureChange) -> list[str]:
        """The products that are out of stock and sold less in a falling figure, the greatest loss first."""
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
    span, periods = require_trading_span(db), (baseline, period)
    if not period.days_within(span):
        raise EnclaveError(f"There are no orders in {period.name}. They run from {span.name}.", "not_found")
    if period.days_within(baseline):
        raise EnclaveError(f"{baseline.name} overlaps {period.name}. Choose a baseline with other days.")
    before, after = (total(db, lens, metric, each, scope) for each in periods)
    least_move = _LEAST_OF_CHANGE * abs(after - before)
    suspects = find_causes(db, lens, metric, periods, scope, least_move)
    moved = movers.biggest(db, lens, metric, periods, scope, before, after)
    one_off = one_offs.behind(db, lens, metric, periods, scope, after - before)
    # Only an unusually large order is set apart when the causes are counted.
    apart: list[Part] = [one_off.order] if one_off and one_off.is_outsized else []
    ledger = Ledger(db, lens, metric, periods, scope, [*suspects, *moved, *apart])
    parts = [part for part in suspects if abs(ledger.change(part, apart).difference) >= least_move]
    parts = [part for part in parts if abs(ledger.change(part).difference) >= least_move]
    change, least_shortfall = ledger.change(), LEFT_BEHIND * float(least_move)
    # In a whole shop some product has always run out, so empty shelves are reported only for a slice.
    sold = change.by_product if (parts or scope) and metric.name != "returns" else {}
    return Explanation(
        metric,
        period,
        baseline,
        scope,
        span,
        change,
        causes=[
            Cause(part, ledger.change(part), ledger.change(part, [*apart, *parts[:n]]).difference)
            for n, part in enumerate(parts)
        ],
        left_behind=[
            part for part in suspects if part not in parts and _shortfall(ledger, part, apart) >= least_shortfall
        ],
        rest=ledger.change(outside=parts),
        movers=moved,
        one_off=one_off,
        days=count_days(db, periods, span, ledger.change(outside=[*apart, *parts]).before.value),
        out_of_stock=_out_since(db, period, sold),
        ledger=ledger,
    )


def change_a_year_earlier(db: Reader, lens: Lens, found: Explanation) -> Decimal | None:
    """The relative change in the same two periods, where the orders reach that far back."""
    baseline, period = rolling.year_before(found.baseline), rolling.year_before(found.period)
    if baseline.first < found.span.first or period.last >= found.baseline.first:
        return None
    before, after = (total(db, lens, found.metric, each, found.scope) for each in (baseline, period))
    return relative(before, after) if before > 0 and after >= 0 else None


def _shortfall(ledger: Ledger, part: Slice, apart: Sequence[Part]) -> Decimal:
    """How much further the slice would have moved if it had kept pace with the rest."""
    own, rest = ledger.change(part, apart), ledger.change(outside=[*apart, part])
    if min(own.before.value, rest.before.value) <= 0:
        return Decimal(0)
    behind = own.before.value * rest.difference / rest.before.value - own.difference
    return behind if rest.difference > 0 else -behind


def _out_since(db: Reader, period: Period, products: Collection[str | None]) -> frozenset[str]:
    """The products with no stock now and no sale after the period. One that sold later was not out of stock then."""
    empty = {each for each in db.values("SELECT product_id FROM products WHERE stock <= 0") if each in products}
    if not empty:
        return frozenset()
    sold_later = f"""SELECT DISTINCT product_id FROM orders
                     WHERE order_date > ? AND revenue > 0 AND product_id IN ({literals(empty)})"""
    return frozenset(empty.difference(db.values(sold_later, [period.last])))
