"""Writes a batch's order lines in place of those that they replace."""

from enclave.ingest.batch import EXTRA, Batch
from enclave.ingest.journal import Journal
from enclave.ingest.overlaps import Overlaps
from enclave.ingest.staging import Staging, lent, lent_query, selected
from enclave.store import Writer, masks, quote
from enclave.store.columns import IS_SOLD

# Lines are stored in order of day. Below this many, sorting is so cheap that it is not worth checking for the need.
_ALWAYS_SORTED = 500_000
_MONEY = "DECIMAL(18, 4)"
_AS_THEY_ARE = (
    *("source", "order_date", "customer_id", "region", "country", "channel", "status"),
    *("product_id", "product", "category", "supplier", "discount"),
)


def write(db: Writer, batch: Batch, overlaps: Overlaps, order_ids: str, count: int, journal: Journal) -> None:
    """`order_ids` is the table from `order_ids.assign`, and `count` the number of lines."""
    staging, lines, order_id, unit_cost = batch.staging, overlaps.lines, "number", "list_cost"
    order = "ORDER BY order_date, file, position" if count < _ALWAYS_SORTED or _is_unsorted(staging, lines) else ""
    if staging.has_rows(order_ids):
        lines, order_id = f"{lines} LEFT JOIN {order_ids} USING (key)", "coalesce(order_id, number)"
    if staging.has_rows(overlaps.replaced):
        _remove(db, staging, overlaps.replaced, journal)
        sale = f"sale = coalesce({order_id}, order_date::VARCHAR) AND item = product_id"
        lines += f" LEFT JOIN {_earlier_costs(staging, overlaps.replaced)} ON {sale}"
        unit_cost = "coalesce(earlier_cost, list_cost)"
    stored = {name: name for name in _AS_THEY_ARE} | {
        name: quote(EXTRA + name) for name in batch.extra_columns("orders")
    }
    stored |= {name: f"TRY_CAST({name} AS {_MONEY})" for name in ("quantity", "unit_price", "amount")}
    stored |= {
        "order_id": order_id,
        "_number": f"nullif(number, {order_id})",
        "_till": "till",
        "line_no": "TRY_CAST(line_no AS INTEGER)",
        "revenue": f"(amount * ({IS_SOLD})::INTEGER)::{_MONEY}",
        "cost": f"TRY_CAST(coalesce(cost, quantity * {unit_cost}) * ({IS_SOLD})::INTEGER AS {_MONEY})",
    }
    own = {masks.COLUMN: masks.for_new_line("customer_id", "order_id"), "_import": journal.import_id or "NULL"}
    with lent(db, staging.stream(f"SELECT {', '.join(selected(stored))} FROM {lines} {order}")) as new:
        db.execute(f"INSERT INTO orders BY NAME SELECT *, {', '.join(selected(own))} FROM {new}")
    db.announce_orders(staging.values(f"SELECT DISTINCT order_date FROM {overlaps.lines}"))


def fill_in_from_products(journal: Journal) -> None:
    """Fills a line's empty name, category, supplier and cost from its product, which may be imported later."""
    cost = f"TRY_CAST(_fact::DOUBLE * quantity * ({IS_SOLD})::INTEGER AS {_MONEY})"
    for column, fact, value in (
        ("product", "nullif(name, product_id)", "_fact"),
        ("category", "category", "_fact"),
        ("supplier", "supplier", "_fact"),
        ("cost", "unit_cost", cost),
    ):
        known = f"(SELECT product_id AS _id, {fact} AS _fact FROM product_records WHERE _fact IS NOT NULL)"
        journal.update_lines(
            f"{column} = {value}", known, f"_id = product_id AND {value} IS NOT NULL", f"{column} IS NULL"
        )


def _remove(db: Writer, staging: Staging, replaced: str, journal: Journal) -> None:
    part = "source, coalesce(order_id, ''), order_date, amount < 0"
    first, last = staging.row(f"SELECT min(order_date), max(order_date) FROM {replaced}")
    with lent_query(db, staging, f"SELECT DISTINCT {part} FROM {replaced}") as parts:
        journal.delete_lines(f"order_date BETWEEN '{first}' AND '{last}' AND ({part}) IN (FROM {parts})")


def _earlier_costs(staging: Staging, replaced: str) -> str:
    """A staging table of the replaced lines' unit costs, so that importing again does not change past margins."""
    return staging.table(f"""
        SELECT coalesce(order_id, order_date::VARCHAR) AS sale, product_id AS item,
               sum(abs(cost))::DOUBLE / sum(abs(quantity)) AS earlier_cost
        FROM {replaced} WHERE {IS_SOLD} AND cost IS NOT NULL AND quantity <> 0 GROUP BY ALL
    """)


def _is_unsorted(staging: Staging, lines: str) -> bool:
    """Whether the lines are far from date order. DuckDB skips blocks by date, and for that nearly sorted is enough."""
    return bool(
        staging.value(f"""
        SELECT sum(last - first) > 2 * (max(last) - min(first))
        FROM (SELECT min(order_date) AS first, max(order_date) AS last FROM {lines}
              GROUP BY file, position::BIGINT // 100000)
        """)
    )
