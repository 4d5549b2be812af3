"""Migrates a store from format 1 to format 2, without changing any figure."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from enclave.base import clock
from enclave.store import ledger, schema
from enclave.store.access import Writer
from enclave.store.ledger import Movement
from enclave.store.locations import MAIN

_NEW_TABLES = (
    *("11-imports.sql", "23-stock.sql", "24-suppliers.sql", "25-secret.sql", "26-forecasts.sql"),
    "27-connections.sql",
)
_NEW_COLUMNS = {
    "orders": ("source VARCHAR DEFAULT 'Imported'", "_number VARCHAR", "_till VARCHAR", "_import INTEGER"),
    "product_records": (
        *("parent VARCHAR", "is_goods BOOLEAN DEFAULT true", "archived BOOLEAN DEFAULT false"),
        *("price_from_orders DECIMAL(18, 4)", "minimum_quantity DECIMAL(18, 4)", "supplier_sku VARCHAR"),
    ),
    "offers": ("minimum_quantity DECIMAL(18, 4)", "supplier_sku VARCHAR"),
    "platform_listings": (
        *(f"{name} DECIMAL(18, 4)" for name in ("price", "sale_price", "new_price", "base_price", "shop_price_before")),
        *("takes_stock BOOLEAN DEFAULT false", "remote_id VARCHAR", "family VARCHAR", "position BIGINT"),
    ),
    "restock_orders": ("purchase_order INTEGER", "supplier_sku VARCHAR"),
    "product_changes": ("location VARCHAR", "destination VARCHAR", "name_before VARCHAR", "name_after VARCHAR"),
}


class _StockChange(NamedTuple):
    change_id: int
    changed_at: datetime
    kind: str
    before: Decimal | None
    after: Decimal | None
    counted_before: date | None


def migrate(db: Writer) -> None:
    movements = _movements(db)
    _free_the_name_source(db)
    for column in ("stock", "counted_on"):
        db.execute(f"ALTER TABLE product_records DROP COLUMN {column}")
    for table, columns in _NEW_COLUMNS.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    schema.create(db, *_NEW_TABLES, schema.VIEWS)
    ledger.record(db, movements)
    _carry_sales(db)
    _inherit_imports(db)
    _note_edited_figures(db)
    _note_prices_from_orders(db)
    _gather_purchase_orders(db)
    _price_listings(db)


def _free_the_name_source(db: Writer) -> None:
    """Format 2 adds `orders.source`, so an imported column of that name is renamed. It stays as private as it was."""
    taken = db.cursor.table("orders").columns
    if "source" in taken:
        name = next(each for n in count(1) if (each := "source_source" + f"_{n}" * (n > 1)) not in taken)
        db.execute(f"ALTER TABLE orders RENAME COLUMN source TO {name}")
        db.execute("UPDATE column_sharing SET name = ? WHERE relation = 'orders' AND name = 'source'", [name])


def _movements(db: Writer) -> list[Movement]:
    changes: dict[str, list[_StockChange]] = {}
    for product_id, *change in db.rows(f"""
        SELECT product_id, {", ".join(_StockChange._fields)} FROM product_changes
        WHERE kind IN ('stock', 'received') ORDER BY change_id DESC
    """):
        changes.setdefault(product_id, []).append(_StockChange(*change))
    movements: list[Movement] = []
    for product_id, stock, counted_on in db.rows("SELECT product_id, stock, counted_on FROM product_records"):
        movements += reversed(
            list(_reconstructed(product_id, stock, counted_on or clock.today(), changes.get(product_id, ())))
        )
    return movements


def _reconstructed(
    product_id: str, stock: Decimal | None, day: date, changes: Sequence[_StockChange]
) -> Iterator[Movement]:
    """Reconstructs a product's stock movements, the newest first.

    Format 1 stored one figure: the last count plus the receipts since. Walking back through the product's history
    separates the count from the receipts.
    """
    for change in changes:
        changed_on = clock.local(change.changed_at).date()
        if change.after != stock:
            break  # an import has overwritten the stock since this change
        if change.kind == "stock":
            yield Movement(product_id, MAIN, "count", day, stock, change.change_id)
            stock, day = change.before, min(change.counted_before or day, day)
            break
        if change.before is None or change.after is None or changed_on < day:
            break
        yield Movement(product_id, MAIN, "receipt", changed_on, change.after - change.before, change.change_id)
        stock = change.before
    if stock is not None:
        yield Movement(product_id, MAIN, "count", day, stock)


def _carry_sales(db: Writer) -> None:
    """Sales did not lower the stock in format 1. This offsets the existing sales, so that only new ones lower it."""
    carried = db.rows("""
        SELECT b.product_id, counted_on, sold, change_id
        FROM stock_balances b JOIN stock_movements ON entry = count_entry
    """)
    ledger.record(db, [Movement(product_id, MAIN, "carried", *rest) for product_id, *rest in carried])


def _inherit_imports(db: Writer) -> None:
    """Creates the source "Imported" for the existing orders, and moves the imported files' fingerprints to a table."""
    db.execute("""
        INSERT INTO sources BY NAME
        SELECT 1 AS source_id, 'Imported' AS name, true AS is_inherited, EXISTS (
            SELECT 1 FROM orders WHERE order_id IS NOT NULL AND amount >= 0 GROUP BY order_id
            HAVING min(order_date) < max(order_date) AND min(hash(customer_id)) < max(hash(customer_id))
        ) AS restarts_numbers
        WHERE EXISTS (FROM orders);

        INSERT INTO imported_files BY NAME
        SELECT each.key AS fingerprint, each.value AS imported_on, (SELECT source_id FROM sources) AS source_id
        FROM (SELECT unnest(map_entries((body -> 'tables')::MAP(VARCHAR, DATE))) AS each
              FROM documents WHERE key = 'imports');

        UPDATE documents
        SET body = json_merge_patch(body, json_object('tables', NULL, 'inherited_layouts', json_keys(body, 'layouts')))
        WHERE key = 'imports'
    """)


def _note_edited_figures(db: Writer) -> None:
    for figure in ("unit_cost", "reorder_level", "lead_time_days", "pack_size"):
        db.execute(f"""
            INSERT INTO edited_figures
            SELECT product_id, '{figure}', imported FROM product_records JOIN (
                SELECT product_id, arg_min_null(before, change_id) AS imported, arg_max_null(after, change_id) AS typed
                FROM product_changes WHERE kind = '{figure}' GROUP BY product_id
            ) USING (product_id)
            WHERE {figure} = typed AND typed IS DISTINCT FROM imported
        """)


def _note_prices_from_orders(db: Writer) -> None:
    db.execute("""
        UPDATE product_records p SET price_from_orders = coalesce(
            (SELECT arg_min(before, change_id) FROM product_changes WHERE kind = 'price' AND product_id = p.product_id),
            price)
        WHERE name_private OR NOT listed
    """)


def _gather_purchase_orders(db: Writer) -> None:
    """Restock orders that were raised together for one supplier become one purchase order."""
    db.execute("""
        UPDATE restock_orders line SET purchase_order = first_line FROM (
            SELECT number, min(number) OVER (PARTITION BY supplier, raised_at) AS first_line FROM restock_orders
        ) together WHERE together.number = line.number;

        INSERT INTO documents
        SELECT 'purchase_order_numbers', json_object('used_up_to', max(number)) FROM restock_orders HAVING count(*) > 0
    """)


def _price_listings(db: Writer) -> None:
    """Fills in each platform's own price.

    Format 1 had one price for all platforms. For a product on several, each platform's price is therefore left unknown.
    """
    db.execute("""
        UPDATE platform_listings l
        SET platform = split_part(platform, ' ', 1), new_price = if(price_unexported, p.price, NULL),
            price = if(platforms = 1, last_sent, NULL), base_price = if(platforms = 1, last_sent, NULL),
            shop_price_before = last_sent, position = l.rowid
        FROM (
            SELECT product_id, price, price_unexported, platforms, if(price_unexported, earlier, price) AS last_sent
            FROM product_records
            JOIN (SELECT product_id, count(*) AS platforms FROM platform_listings GROUP BY 1) USING (product_id)
            LEFT JOIN (SELECT product_id, arg_max_null(before, change_id) AS earlier
                       FROM product_changes WHERE left_platform_price GROUP BY 1) USING (product_id)
        ) p WHERE p.product_id = l.product_id
    """)
