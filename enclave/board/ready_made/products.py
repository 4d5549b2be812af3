"""The board "Products": best sellers, risers, fallers, margins and returns. Postage and fees are left out."""

from collections.abc import Iterator

from enclave.board.cards import Definition
from enclave.board.ready_made.facts import Facts
from enclave.board.ready_made.parts import MARGIN, RETURNS, REVENUE, UNITS, chart, select_list, table, top_goods

_MARGIN_PERCENT = f"round(100 * {MARGIN} / nullif({REVENUE} FILTER (cost IS NOT NULL), 0), 1)"
_BOTH_PERIODS = ", ".join(
    f"coalesce({REVENUE} FILTER (_period = '{period}'), 0) AS {name}"
    for period, name in (("previous", "revenue_before"), ("current", "revenue"))
)
_CHANGE = "revenue_before, revenue, revenue - revenue_before AS revenue_change"


def cards(shop: Facts) -> Iterator[Definition]:
    if not shop.products:
        return
    units = shop.quantities and f"{UNITS} AS units"
    figures = select_list(
        units, f"{REVENUE} AS revenue", shop.costs and f'{MARGIN} AS margin, {_MARGIN_PERCENT} AS "margin %"'
    )
    shown = "sold.* EXCLUDE (product_id)"
    best = top_goods(f"{REVENUE} AS revenue", "revenue", "revenue DESC", "revenue > 0")
    yield chart("Top 10 by revenue", "bar", best, "product", "revenue", span=12)
    if shop.previous:
        yield table("Rose most", top_goods(_BOTH_PERIODS, _CHANGE, "revenue_change DESC", "revenue > revenue_before"))
        yield table("Fell most", top_goods(_BOTH_PERIODS, _CHANGE, "revenue_change", "revenue < revenue_before"))
    if shop.costs:
        yield table("Earned most margin", top_goods(figures, shown, "margin DESC", "margin > 0"))
        yield table("Sold at a loss", top_goods(figures, shown, "margin", "margin < 0 AND revenue > 0"))
    elif shop.quantities:
        yield table("Most units sold", top_goods(figures, shown, "units DESC", "units > 0"))
    if shop.returns:
        returned = f"{RETURNS} AS amount_returned, {REVENUE} AS revenue_kept"
        yield table("Most returned", top_goods(returned, shown, "amount_returned DESC", "amount_returned > 0"))
