"""Confirms or corrects a layout by the table's values. Raises `Unsettled` to ask where they prove nothing."""

from collections.abc import Collection, Sequence

from enclave.importing.columns import contents, kinds, meanings, money, unused
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.importing.columns.recognition import MissingColumn

# The steps for a table of order lines, and for one of order headers.
_OF_LINES = (
    *(money.without_sums, money.by_multiplying, money.by_names, money.require_amount, meanings.of_totals),
    *(meanings.of_prices, meanings.require_line_amount, meanings.of_amounts, money.one_piece_each),
    *(meanings.of_discounts, meanings.of_costs),
)
_OF_HEADERS = (money.without_sums, meanings.of_discounts)


def settled(layout: Layout, every: Sequence[Layout], known_statuses: Collection[str]) -> Layout:
    """`every` has the layouts of the whole import."""
    layout = contents.checked(layout, known_statuses)
    if layout.kind == "orders":
        related = [each for each in every if each.kind == "orders" and each.has("order_id")]
        related = [each for each in related if each.table.header != layout.table.header and layout.has("order_id")]
        is_header = not layout.has(*PRODUCT_FIELDS) and any(each.has(*PRODUCT_FIELDS) for each in related)
        kinds.require_sales(layout)
        if layout.is_guessed("order_date") or not layout.has("order_date"):
            layout = _with_order_date(layout, any(each.has("order_date") for each in related))
        if not (layout.has("order_date") or related):
            beside = " (order lines need their orders beside them)"
            raise MissingColumn(layout, "order date" + beside * layout.has("order_id"))
        for step in [meanings.of_discounts] if layout.platform else _OF_HEADERS if is_header else _OF_LINES:
            layout = step(layout)
    return unused.noted(layout) if layout.kind in ("orders", "products", "offers") else layout


def _with_order_date(layout: Layout, is_dated_elsewhere: bool) -> Layout:
    """Takes the best-named column that holds dates. Dates under any other header are asked about."""
    days = layout.sample.days
    named = best_named({at: rank for at, rank in layout.named("order_date").items() if days(at, True)})
    others = [at for at in layout.free if not layout.says(at, "other_event") and days(at, layout.says(at, "date"))]
    of_returns = [at for at in others if layout.says(at, "returned")]
    named = named or (of_returns if kinds.is_named_returns(layout) else [])
    rivals = named or [at for at in others if at not in of_returns and not is_dated_elsewhere]
    if not rivals:
        # A "Date" with unreadable cells stays, so that they are reported. A "Month" without its year is no date.
        return layout if layout.says("order_date", "whole_date") else layout.without("order_date")
    # Beside dates that vary, a column with one day throughout is the day of the export.
    different = {tuple(days(at, True)): at for at in reversed(rivals)}
    varying = [at for cells, at in different.items() if len(set(filter(None, cells))) > 1] or [*different.values()]
    if len(varying) > 1 or not named:
        raise layout.which("the day of the sale", "order_date", sorted(varying))
    return layout.taking(varying[0], "order_date")
