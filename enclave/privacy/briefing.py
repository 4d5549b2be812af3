"""The answer of get_schema: the tables and columns that an agent may query, and the rules for querying them."""

from collections.abc import Sequence
from typing import Any

from enclave.base.formats import counted
from enclave.privacy import exposure, group_sizes, guard
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer, size
from enclave.privacy.sql.vocabulary import RELATIONS
from enclave.store import Profile, Reader, masks, quote
from enclave.store.columns import columns

_ABOUT = {
    "orders": "A row per order line. Aggregates only.",
    "customers": "A row per customer. Aggregates only.",
    "products": "The shop's catalogue. Open row by row.",
    "offers": "What suppliers sell. Open row by row.",
    "stock_levels": "Stock by location. Open.",
    "suppliers": "Open.",
    "purchase_orders": "Open.",
    "forecasts": "Units from last_day on, summed over 4, 8, 13 or 26 weeks; high is the 95% level. Open.",
}
_MEANINGS = {
    "orders.status": "completed, pending, cancelled or returned",
    "orders.source": "the shop or till that took it",
    "orders.product": "its name, which can vary by line",
    "orders.discount": "a fraction",
    "orders.amount": "the line after discounts, whatever its status",
    "orders.revenue": "amount, or 0 if cancelled or returned; sum this for sales",
    "orders.cost": "of the whole line; 0 if cancelled or returned",
    "products.reorder_level": "low when stock + on_order is below it",
    "products.attributes": "e.g. attributes['brand'][1]",
}
_RULES = {
    "standard": "CTEs, windows, ROLLUP and PIVOT work. An id can be counted, joined to the same id, or grouped in an "
    "inner step; never shown or compared with a value. Ids sort truly only within one customer. A row is hidden if it, "
    "or a figure in it, is based on fewer than {} customers: then group more coarsely. For single lines' amounts use "
    "avg, median or quantiles from 0.1 to 0.9, not min or max. A sum adds like to like.",
    "strict": "Read orders (joined to customers, if need be) only as a plain table: GROUP BY bare text columns and "
    "whole days, weeks, months, quarters or years; WHERE names one value of a column or one whole period, or tests "
    "only what is grouped by; figures are count(*), count(DISTINCT an id), and sum or avg of a bare column or of "
    "revenue - cost. Cells of fewer than {} customers are dropped at once, uncounted. Any SQL may follow in an outer "
    "step.",
}
_REFUNDS_NOTE = (
    " This shop keeps refunds as negative lines (revenue < 0), whose status is not 'returned'. "
    "Sums of revenue and quantity are net of them."
)
_CHARGES_NOTE = " Named like postage or fees, though is_goods does not say so: {}."
_MOST_CHARGES_NAMED = 16
# How many lines are read to see whether enough customers are among them.
_LINES_SAMPLED = 100_000


def shared_columns(db: Reader, table: str) -> dict[str, str]:
    """The columns that an agent may query, each with its kind: id, number, text, date and so on."""
    for relation in exposure.PRIVATE:
        if table == relation:
            return {c.name: "id" if c.role == "id" else _kind(c.type) for c in columns(db, relation) if c.shared}
    _, query = exposure.CATALOGUE[table]
    return {name: _kind(sql_type) for name, sql_type, *_ in db.rows(f"DESCRIBE {query}")}


def briefing(db: Reader, unmarked_charges: Sequence[str]) -> Answer:
    """`unmarked_charges` are the products that look like postage or fees, which would top a ranking unnoticed."""
    profile, limits = db.load(Profile), db.load(Limits)
    tables = [_table(db, name, limits) for name in RELATIONS]
    if unmarked_charges:
        products = next(table for table in tables if table["name"] == "products")
        products["about"] += _CHARGES_NOTE.format(", ".join(unmarked_charges[:_MOST_CHARGES_NAMED]))
    first, last = _date_range(db, limits)
    answer = {
        "shop": profile.name,
        "currency": profile.currency,
        "first_day": first,
        "last_day": last,
        "tables": tables,
        "level": limits.level,
        "rules": _rules(limits),
    }
    # The cap on a reply's size would drop whole tables. Drop the last columns of the widest tables instead.
    while size(answer) > limits.max_bytes - 64:
        widest = max(tables, key=lambda table: len(table["columns"]))
        if len(widest["columns"]) <= 20:
            break
        widest["columns"].popitem()
        widest["more_columns"] = widest.get("more_columns", 0) + 1
    return answer


def _table(db: Reader, name: str, limits: Limits) -> dict[str, Any]:
    kinds = shared_columns(db, name)
    filled = db.row("SELECT " + ", ".join(f"EXISTS (FROM main.{name} WHERE {quote(c)} IS NOT NULL)" for c in kinds))
    described = {
        column: "; ".join(filter(None, [kind, _MEANINGS.get(f"{name}.{column}") if has_values else "always NULL"]))
        for (column, kind), has_values in zip(kinds.items(), filled, strict=True)
    }
    rows = db.value(f"SELECT count(*) FROM main.{name}")
    about = _ABOUT[name] + (_refunds_note(db, limits) if name == "orders" else "") + _unshared_note(db, name)
    if limits.is_strict and name in exposure.PRIVATE and not guard.ask(db, f"SELECT count(*) FROM {name}", limits).rows:
        return {"name": name, "about": about, "rows": None, "columns": kinds}
    return {"name": name, "about": about, "rows": rows, "columns": described if rows else kinds}


def _refunds_note(db: Reader, limits: Limits) -> str:
    """A note for shops that keep refunds as negative lines. At the strict level, enough customers must have one."""
    lines = f"SELECT {masks.computed()} AS mask FROM orders WHERE revenue < 0 LIMIT {_LINES_SAMPLED}"
    mask = db.value(f"SELECT bit_or(mask) FROM ({lines})")
    return _REFUNDS_NOTE if mask and (not limits.is_strict or group_sizes.may_be_shown(mask, limits.group_size)) else ""


def _unshared_note(db: Reader, table: str) -> str:
    """A note on how many of a table's columns the operator could share but has not."""
    known = [column for relation in exposure.PRIVATE if relation == table for column in columns(db, relation)]
    count = sum(not column.shared and column.role != "personal" for column in known)
    return f" The operator keeps {counted(count, 'more column')} private, and can share any in Settings." * bool(count)


def _date_range(db: Reader, limits: Limits) -> tuple[object, ...]:
    """The days of the first and the last order, unless dates are private or the whole shop has too few customers."""
    mask = db.value(f"SELECT bit_or(mask) FROM (SELECT {masks.computed()} AS mask FROM orders LIMIT {_LINES_SAMPLED})")
    if "order_date" not in shared_columns(db, "orders") or not group_sizes.may_be_shown(mask, limits.group_size):
        return None, None
    return db.row("SELECT min(order_date), max(order_date) FROM orders")


def _rules(limits: Limits) -> str:
    return (
        f"One DuckDB SELECT. Take last_day for today. {_RULES[limits.level].format(limits.group_size)} "
        "An order with no customer counts as a customer. "
        f"A reply holds at most {limits.max_rows} rows and {limits.max_bytes} bytes. Personal details and unshared "
        "columns never reach you, but a card (add_table) can show them to the operator, customers.name for one."
    )


def _kind(sql_type: str) -> str:
    if exposure.is_number(sql_type):
        return "number"
    return "map" if sql_type.startswith("MAP") else {"VARCHAR": "text"}.get(sql_type, sql_type.lower())
