"""Tests how a sample's columns of numbers relate: one may be another less a discount, or plus tax and other charges."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.columns.layouts import DiscountUnit, Layout
from enclave.importing.columns.money.candidates import CHARGES_TRIED, charge_columns, discount_field
from enclave.importing.columns.samples import Figures, is_near, mostly, times

# How much a discount `d` takes off a line, by the discount's unit.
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
# Bounds the time that the search takes.
_ROWS_TRIED = 50


class Formula(NamedTuple):
    discount: DiscountUnit | None
    # The columns that are added. A rate comes with its divisor, 100 or 1, and money with None.
    charges: tuple[tuple[int, int | None], ...]
    # Whether what went back is taken off.
    refunds: bool = False
    # On how many of the rows that were tried it fails.
    misses: int = 0


def explain(layout: Layout, total: Figures, base: Figures) -> Formula | None:
    """The simplest formula that leads from `base` to `total`.

    It must hold on most rows, and on most of those with a discount, a refund, several pieces, or each charge.
    """
    pairs = enumerate(zip(total, base, strict=False))
    rows = [row for row, pair in pairs if None not in pair and any(pair)]
    field, pieces = discount_field(layout), layout.pieces
    discounts = layout.figures(field) or [None] * len(pieces)
    added = {at: layout.figures(at) for at in charge_columns(layout)}
    back = times(layout.figures("returned_quantity"), layout.figures("unit_price")) or [None] * len(pieces)
    back = list(layout.figures("refund") or back)
    terms = (discounts, back, [count != 1 for count in pieces], *added.values())
    groups = [rows, *([row for row in rows if term[row]] for term in terms)]
    groups = [group[:: len(group) // _ROWS_TRIED + 1] for group in groups if group]

    def holds(formula: Formula, row: int) -> bool:
        worth = base[row] or 0
        if formula.discount:
            worth -= _OFF[formula.discount](discounts[row] or 0, worth, pieces[row] or 1)
        worth -= abs(back[row] or 0) * formula.refunds
        more = sum((added[at][row] or 0) * (worth / divisor if divisor else 1) for at, divisor in formula.charges)
        # Zero plus a charge is that charge, which proves nothing.
        return bool(base[row]) and is_near(total[row], worth + more, pieces[row])

    formulas = _formulas(layout, _UNITS[field] if any(discounts) else (), list(added), any(back))
    fitting = (each for each in formulas if all(mostly(holds(each, row) for row in group) for group in groups))
    found = next(fitting, None) if rows else None
    return found and found._replace(misses=sum(not holds(found, row) for row in groups[0]))


def taken_off(layout: Layout, at: int, field: str) -> list[list[float]]:
    """What a column of discounts takes off each row, in each of the units that its field can have."""
    rows = list(zip(layout.figures(at), layout.before_discounts, layout.pieces, strict=True))
    return [[abs(_OFF[unit](d or 0, worth or 0, count or 1)) for d, worth, count in rows] for unit in _UNITS[field]]


def is_left(rest: Figures, base: Figures, costs: Sequence[Figures], others: Sequence[Figures]) -> bool:
    """Whether `rest` is what `base` leaves after one or more of the costs, and any of the others."""
    rows = [row for row, pair in enumerate(zip(rest, base, strict=False)) if all(pair)][:_ROWS_TRIED]
    ways = product(_subsets(costs)[1:], _subsets(others))
    sums = ({row: sum(abs(term[row] or 0) for term in (*some, *more)) for row in rows} for some, more in ways)
    return any(mostly(off[row] > 0 and is_near(rest[row], (base[row] or 0) - off[row]) for row in rows) for off in sums)


def is_constant(layout: Layout, figures: Figures, *, per_piece: bool) -> bool:
    """Whether each product keeps its figure, or its figure per piece, on rows with different quantities."""
    pieces, tests = layout.pieces, []
    for group in layout.sample.groups(layout.indexes(*PRODUCT_FIELDS, "variant")) if figures else ():
        pairs = [(figure, count) for row in group if (figure := figures[row]) and (count := pieces[row])]
        if len({abs(count) for _, count in pairs}) > 1:
            values = [figure / count if per_piece else figure for figure, count in pairs]
            tests.append(is_near(min(values), max(values)))
    return mostly(tests)


def is_no_multiple(amounts: Figures, prices: Figures) -> bool:
    return mostly(not is_near(a / p, max(round(a / p), 1)) for a, p in zip(amounts, prices, strict=False) if a and p)


def _formulas(layout: Layout, units: Sequence[DiscountUnit], added: Sequence[int], refunds: bool) -> Iterator[Formula]:
    ways = [[None, (at, None), *([(at, 100), (at, 1)] if layout.says(at, "share") else ())] for at in added]
    for terms in sorted((tuple(filter(None, terms)) for terms in product(*ways)), key=len):
        yield from (Formula(unit, terms, less) for less in sorted({False, refunds}) for unit in (None, *units))


def _subsets(terms: Sequence[Figures]) -> list[tuple[Figures, ...]]:
    return [each for size in range(CHARGES_TRIED + 1) for each in combinations(terms[:CHARGES_TRIED], size)]
