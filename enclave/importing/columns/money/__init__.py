"""Settles what each column of money in a table of sales is. Each step returns a new layout, or asks."""

from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money import amounts, charges, discounts, pieces, refunds, second_discounts, totals

_OF_LINES = (
    # First the columns that could be mistaken for a line's own are set aside.
    amounts.converted,
    charges.without_payouts,
    totals.among_lines,
    # Then the quantity, the price and the amount are chosen, by arithmetic before names.
    discounts.found,
    second_discounts.set_aside,
    amounts.without_sums,
    amounts.by_multiplying,
    amounts.by_names,
    amounts.require_amount,
    # Last comes what each of them measures.
    totals.of_totals,
    pieces.of_prices,
    pieces.require_line_amount,
    amounts.require_final_amount,
    charges.within_amount,
    discounts.against_amount,
    refunds.against_amount,
    amounts.one_piece_each,
    discounts.with_unit,
    second_discounts.applied,
    pieces.of_costs,
    refunds.with_paid,
)
_OF_HEADERS = (charges.without_payouts, amounts.without_sums, refunds.against_amount, discounts.with_unit)


def settled(layout: Layout, lines: Layout | None) -> Layout:
    """For a table of order headers, `lines` is the table of their lines."""
    if layout.platform:
        return discounts.with_unit(layout)
    layout = totals.of_headers(layout, lines) if lines else layout
    for step in _OF_HEADERS if lines else _OF_LINES:
        layout = step(layout)
    return layout
