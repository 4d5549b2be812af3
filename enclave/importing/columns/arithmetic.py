"""Tests how a sample's columns of numbers relate: one may be another less a discount, or plus tax and other charges."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from enclave.importing import names
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.columns.layouts import DiscountUnit, Layout
from enclave.importing.columns.samples import Figures, is_near, is_round_share, mostly, times
from enclave.importing.values import currencies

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
# Rates of tax go in quarters of a percent.
_RATE_STEPS = 400
# These bound the time that the search takes.
_ROWS_TRIED, _CHARGES_TRIED, COLUMNS_TRIED = 50, 4, 6


class Formula(NamedTuple):
    discount: DiscountUnit | None
    # The columns that are added. A rate comes with its divisor, 100 or 1, and money with None.
    charges: tuple[tuple[int, int | None], ...]
    # Whether what went back is taken off.
    refunds: bool = False
    # On how many of the rows that were tried it fails.
    misses: int = 0


def discount_field(layout: Layout) -> str:
    return next((field for field in _UNITS if layout.has(field)), "")


def unnamed(layout: Layout) -> list[int]:
    return [at for at in layout.free if is_unnamed(layout, at)]


def is_unnamed(layout: Layout, at: int) -> bool:
    """Whether a column holds numbers, under a header that does not rule out a quantity, a price or an amount."""
    subject = re.sub(names.entry("header.with_or_without"), "", names.spaced(layout.title(at)))
    others = ["outlay", "refund"] + ([] if layout.says(at, "price") else ["other_number", "discount"])
    is_other = any(names.matches(f"header.{each}", subject) for each in others)
    return not (is_other or _is_charge(layout, at)) and _holds_numbers(layout, at)


def charges(layout: Layout) -> list[int]:
    fields = [at for at in layout.indexes("tax", "shipping") if any(layout.figures(at))]
    free = (at for at in layout.free if _is_charge(layout, at) and _holds_numbers(layout, at))
    # A fee is most often the seller's cost, and no part of a total.
    return [*fields, *sorted(free, key=lambda at: layout.says(at, "fee"))][:_CHARGES_TRIED]


def is_rate(layout: Layout, at: int) -> bool:
    """A tax has few rates, whereas its amounts differ as the sales do."""
    has_few = 2 * len(layout.texts(at)) < len(layout.texts("amount")) and all(layout.figures(at))
    return layout.says(at, "rate") or "%" in layout.texts(at)[0] or (layout.says(at, "tax") and has_few)


def is_constant(layout: Layout, figures: Figures, *, per_piece: bool) -> bool:
    """Whether each product keeps its figure, or its figure per piece, on rows with different quantities."""
    pieces, tests = layout.pieces, []
    for group in layout.sample.groups(layout.indexes(*PRODUCT_FIELDS, "variant")) if figures else ():
        pairs = [(figure, count) for row in group if (figure := figures[row]) and (count := pieces[row])]
        if len({abs(count) for _, count in pairs}) > 1:
            values = [figure / count if per_piece else figure for figure, count in pairs]
            tests.append(is_near(min(values), max(values)))
    return mostly(tests)


def is_money_off(layout: Layout, worth: Figures) -> bool:
    """Whether a bare discount is no percentage: by its sign, its size, or cents that come from a round percentage."""
    off = layout.figures("discount")
    has_cents = not layout.sample.is_whole(layout.at("discount")) and is_round_share(off, worth, 100)
    return has_cents or bool(currencies.in_header(layout.title("discount"))) or not 0 < max(filter(None, off)) <= 100


def explain(layout: Layout, total: Figures, base: Figures) -> Formula | None:
    """The simplest formula that leads from `base` to `total`.

    It must hold on most rows, and on most of those with a discount, a refund, several pieces, or each charge.
    """
    pairs = enumerate(zip(total, base, strict=False))
    rows = [row for row, pair in pairs if None not in pair and any(pair)]
    field, pieces = discount_field(layout), layout.pieces
    discounts = layout.figures(field) or [None] * len(pieces)
    added = {at: layout.figures(at) for at in charges(layout)}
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


def is_left(rest: Figures, base: Figures, costs: Sequence[Figures], others: Sequence[Figures]) -> bool:
    """Whether `rest` is what `base` leaves after one or more of the costs, and any of the others."""
    rows = [row for row, pair in enumerate(zip(rest, base, strict=False)) if all(pair)][:_ROWS_TRIED]
    ways = product(_subsets(costs)[1:], _subsets(others))
    sums = ({row: sum(abs(term[row] or 0) for term in (*some, *more)) for row in rows} for some, more in ways)
    return any(mostly(off[row] > 0 and is_near(rest[row], (base[row] or 0) - off[row]) for row in rows) for off in sums)


def _subsets(terms: Sequence[Figures]) -> list[tuple[Figures, ...]]:
    return [each for size in range(_CHARGES_TRIED + 1) for each in combinations(terms[:_CHARGES_TRIED], size)]


def within(layout: Layout) -> Formula | None:
    """The charges inside the amount: the tax is a round share only of what they leave, or the header says so."""
    amounts = layout.figures("amount")
    every = [at for at in charges(layout) if not (layout.says(at, "fee") or is_rate(layout, at))]
    taxes = [at for at in every if layout.says(at, "tax") and not layout.is_once_an_order(at)]

    def is_base(without: Sequence[int]) -> bool:
        left = [a and a - sum(layout.figures(at)[row] or 0 for at in without) for row, a in enumerate(amounts)]
        return is_round_share(layout.figures(taxes[0]), left, _RATE_STEPS)

    inside = next(filter(is_base, (every, taxes)), None) if taxes and not is_base(()) else None
    inside = inside or (taxes if layout.says("amount", "with_tax") else None)
    return Formula(None, tuple((at, None) for at in inside)) if inside else None


def _formulas(layout: Layout, units: Sequence[DiscountUnit], added: Sequence[int], refunds: bool) -> Iterator[Formula]:
    ways = [[None, (at, None), *([(at, 100), (at, 1)] if layout.says(at, "share") else ())] for at in added]
    for terms in sorted((tuple(filter(None, terms)) for terms in product(*ways)), key=len):
        yield from (Formula(unit, terms, less) for less in sorted({False, refunds}) for unit in (None, *units))


def _holds_numbers(layout: Layout, at: int) -> bool:
    return not layout.says(at, "code") and any(layout.figures(at))


def _is_charge(layout: Layout, at: int) -> bool:
    return layout.says(at, "charge") and not layout.says(at, "with_or_without")
