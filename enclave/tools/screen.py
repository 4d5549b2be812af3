"""Tools that move the operator's screen."""

from datetime import date
from typing import Any, Literal

from enclave import orders
from enclave.base.errors import EnclaveError
from enclave.inventory.desk import Stockroom
from enclave.orders import Selection, Status
from enclave.periods import Period, trading_span, whole_period
from enclave.privacy.exposure import own_product_id
from enclave.privacy.group_sizes import may_be_shown
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer
from enclave.purchasing.desk import open_desk
from enclave.screen import Screen, View
from enclave.store import Reader, Writer, masks
from enclave.store.columns import columns
from enclave.tools.arguments import Name
from enclave.tools.definition import workspace_tool

_FILTERED_COLUMNS = {"date_from": "order_date", "date_to": "order_date"}


@workspace_tool("Show orders to the operator")
def search_orders(
    db: Writer,
    region: Name | None = None,
    status: Status | None = None,
    product_id: Name | None = None,
    date_from: date | None = None,
    date_to: date | None = None,
    source: Name | None = None,
) -> Answer:
    """Shows the matching order lines on the operator's screen. You get their count and totals, never the lines.

    Days are like 2025-03-01, and both ends count. Totals that cover too few customers are withheld.
    """
    if date_from and date_to and date_from > date_to:
        raise EnclaveError(f"date_from ({date_from}) is after date_to ({date_to}). Swap them.")
    shared = {column.name for column in columns(db, "orders") if column.shared}
    selection = Selection(
        region=region, source=source, status=status, product_id=product_id, date_from=date_from, date_to=date_to
    )
    for name in selection.model_dump(exclude_none=True):
        if (column := _FILTERED_COLUMNS.get(name, name)) not in shared:
            raise EnclaveError(f"The operator keeps {column} private, so leave out {name}.", "refused")
    limits = db.load(Limits)
    group_size, named = limits.group_size, {"region": region, "source": source}
    known = {"product_id": _own_id(db, product_id)} if product_id else {}
    known |= {column: _stored_spelling(db, column, value, group_size) for column, value in named.items() if value}
    selection = selection.model_copy(update=known)
    db.save(Screen(view="orders", orders=selection))
    if limits.is_strict and not _is_whole_period(db, selection):
        note = "At the strict level, totals cover one whole day, week, month, quarter or year, or all time."
        return {"shown_to_operator": True, "note": note}

    found = orders.totals(db, selection)
    figures = {
        "lines": (found.lines, found.lines_mask),
        "orders": (found.orders, found.lines_mask),
        **({"units": (found.units, found.units_mask)} if "quantity" in shared else {}),
        **({"revenue": (found.revenue, found.revenue_mask)} if "revenue" in shared else {}),
    }
    shown = {name: value for name, (value, mask) in figures.items() if may_be_shown(mask, group_size)}
    if limits.is_strict and not (found.lines and "lines" in shown):
        # An empty selection must look the same as a small one, or an agent would learn that somebody bought.
        shown = {}
    if len(shown) == len(figures):
        return {"shown_to_operator": True, **shown}
    return {
        "shown_to_operator": True,
        **shown,
        "hidden": len(figures) - len(shown),
        "note": f"Figures that cover fewer than {group_size} customers are withheld. Widen the dates or filters.",
    }


@workspace_tool("Open a view")
def open_view(db: Writer, view: Literal[View, "stockroom"]) -> Answer:
    """Moves the operator's screen. The board is in `analytics`. `purchasing` adds tools for buying from suppliers'
    catalogues. `stockroom` adds tools to record a count, edit products, and change, cancel or receive a purchase order.
    """
    if view == "stockroom":
        db.save(Screen(view="products"))
        db.save(Stockroom(is_open=True))
        added = "set_stock_count, update_products, update_purchase_order and receive_purchase_order"
        return {"view": view, "note": f"The stockroom desk is open, and {added} are now offered."}
    db.save(Screen(view=view))
    if view != "purchasing":
        return {"view": view}
    open_desk(db)
    return {"view": view, "note": "The desk is open, and its tools are now offered. Start with search_products."}


def _own_id(db: Reader, product_id: str) -> str:
    if own_id := own_product_id(db, product_id):
        return own_id
    raise EnclaveError(f"No product has the id {product_id!r}. get_product finds one by name.", "not_found")


def _is_whole_period(db: Reader, selection: Selection) -> bool:
    span = trading_span(db)
    return not span or bool(whole_period(Period(selection.date_from or date.min, selection.date_to or date.max), span))


def _stored_spelling(db: Reader, column: str, asked: str, group_size: int) -> str:
    """A region or a source as the shop spells it. One with too few customers is treated as if it did not exist."""
    values = db.rows(
        f"SELECT {column}, bit_or({masks.quickest(db)}) FROM orders WHERE {column} IS NOT NULL GROUP BY 1 ORDER BY 1"
    )
    open_values: list[str] = [value for value, mask in values if may_be_shown(mask, group_size)]
    if asked in open_values:
        return asked
    for value in open_values:
        if value.casefold() == asked.casefold():
            return value
    if not values:
        raise EnclaveError(f"This shop's orders have no {column}s, so leave out {column}.", "not_found")
    details: dict[str, Any] = {f"{column}s": open_values}
    raise EnclaveError(f"No {column} {asked!r} is large enough to report on.", "not_found", **details)
