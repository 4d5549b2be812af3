"""The slices whose figure moved most. Unlike causes, they are not tested against the rest of the shop."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.analysis.figures import Figure
from enclave.analysis.metrics import ORDER, Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of, in_any
from enclave.periods import Period
from enclave.store import Reader, masks

# More are found than are shown, since some may have too few customers to be named to an agent.
_CANDIDATES = 8


@dataclass(frozen=True)
class Mover:
    part: Slice
    before: Figure
    after: Figure

    @property
    def difference(self) -> Decimal:
        return self.after.value - self.before.value


def measure(
    db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, dimensions: Sequence[str]
) -> list[Mover]:
    """Each value of the dimensions that moved, the largest move first."""
    _, period = periods
    columns = [f"d{index}" for index in range(len(dimensions))]
    labels = "".join(f", {lens.column(name)} AS {alias}" for name, alias in zip(dimensions, columns, strict=True))
    # What adds up is first summed by all the dimensions at once, so that each line is grouped only once.
    if metric.name == "orders":
        figures, total = f"hash({ORDER}) AS value, {masks.quickest(db)} AS mask", "count(DISTINCT value)"
    else:
        figures, total = f"{metric.total} AS value, bit_or({masks.quickest(db)}) AS mask", "sum(value)"
    lines = f"""
        SELECT {figures}, ({period.sql})::INTEGER AS side {labels} FROM {lens.source(dimensions_of(scope))}
        WHERE {in_any(periods)} AND {metric.counted} AND {lens.condition(scope)}
        GROUP BY ALL
    """
    rows = db.rows(f"""
        SELECT {total}, bit_or(mask), side, {", ".join(columns)} FROM ({lines})
        GROUP BY GROUPING SETS ({", ".join(f"(side, {alias})" for alias in columns)})
    """)
    sides: dict[Slice, list[Figure]] = {}
    for value, mask, side, *values in rows:
        if part := tuple((name, each) for name, each in zip(dimensions, values, strict=True) if each):
            sides.setdefault(part, [Figure(), Figure()])[side] = Figure(Decimal(value), mask=mask)
    moved = [Mover(part, *figures) for part, figures in sides.items() if figures[0].value != figures[1].value]
    return sorted(moved, key=lambda mover: (-abs(mover.difference), dimensions.index(mover.part[0][0]), mover.part))


def biggest(
    db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, before: Decimal, after: Decimal
) -> list[Slice]:
    """The largest moves that the lens may show. The largest in the direction of the whole change comes first."""
    dimensions = [name for name in lens.searched(metric, scope) if lens.dimensions[name].relation == "orders"]
    moved = measure(db, lens, metric, periods, scope, dimensions) if dimensions else []
    distinct: dict[tuple[Decimal, Decimal], Mover] = {}
    for mover in moved:
        # Slices with the same figures, such as a category and its only supplier, are named once.
        # A slice with the figures of the whole shop says nothing.
        figures = (mover.before.value, mover.after.value)
        if figures != (before, after) and lens.allows(mover.before.mask) and lens.allows(mover.after.mask):
            distinct.setdefault(figures, mover)
    leader = [mover for mover in distinct.values() if mover.difference * (after - before) > 0][:1]
    return list(dict.fromkeys(mover.part for mover in [*leader, *distinct.values()]))[:_CANDIDATES]
