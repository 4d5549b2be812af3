"""Finds how one figure follows from another: less a discount, and plus tax, shipping or other charges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from enclave.importing.columns.figures import TAX_WORD, SampledSales, is_near
from enclave.importing.columns.layouts import DiscountUnit, Layout
from enclave.importing.columns.samples import Figures, mostly

# What a discount `d` takes off a line of some `worth` and `pieces`.
_OFF: dict[DiscountUnit, Callable[[float, float, float], float]] = {
    "fraction": lambda d, worth, pieces: worth * d,
    "percent": lambda d, worth, pieces: worth * abs(d) / 100,
    "money": lambda d, worth, pieces: abs(d) if worth >= 0 else -abs(d),
    "money each": lambda d, worth, pieces: abs(d) * pieces,
}
_UNITS: dict[str, Sequence[DiscountUnit]] = {
    "discount_amount": ["money", "money each"],
    "discount_percent": ["percent", "fraction"],
    "discount": [*_OFF],
    "order_discount": ["money"],
}
_ROWS_TRIED = 50


@dataclass(frozen=True)
class Formula:
    discount: DiscountUnit | None
    # The columns that are added, each with what its number is divided by if it is a rate.
    charges: tuple[tuple[int, int | None], ...]


def discount_field(layout: Layout) -> str | None:
    return next((field for field in _UNITS if layout.has(field)), None)


def explain(sales: SampledSales, total: Figures, base: Figures) -> Formula | None:
    """The simplest formula that holds on most rows, and on most of those with a discount or with each charge."""
    rows = [row for row, (one, other) in enumerate(zip(total, base, strict=False)) if one is not None and other]
    field, pieces = discount_field(sales.layout), sales.pieces
    discounts = sales.of(field or "") or [None] * len(pieces)
    charges = {at: sales.sample.figures(at) for at in sales.charges()}
    groups = [rows, *([row for row in rows if term[row]] for term in (discounts, *charges.values()))]
    groups = [group[:: len(group) // _ROWS_TRIED + 1] for group in groups if group]

    def holds(formula: Formula, row: int) -> bool:
        worth = base[row] or 0
        if formula.discount:
            worth -= _OFF[formula.discount](discounts[row] or 0, worth, pieces[row] or 1)
        added = sum((charges[at][row] or 0) * (worth / divisor if divisor else 1) for at, divisor in formula.charges)
        return is_near(total[row], worth + added, pieces[row])

    formulas = _formulas(sales.layout, _UNITS[field] if field and any(discounts) else (), list(charges))
    fitting = (each for each in formulas if all(mostly(holds(each, row) for row in group) for group in groups))
    return next(fitting, None) if rows else None


def _formulas(layout: Layout, units: Sequence[DiscountUnit], charges: Sequence[int]) -> Iterator[Formula]:
    divisors = {at: (None, 100, 1) if TAX_WORD.search(layout.words(at)) else (None,) for at in charges}
    ways = [[None, *((at, divisor) for divisor in divisors[at])] for at in charges]
    for added in sorted((tuple(filter(None, terms)) for terms in product(*ways)), key=len):
        yield from (Formula(unit, added) for unit in (None, *units))
