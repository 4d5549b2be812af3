"""Writes a plan's products and offers. What a file leaves empty stays as it is."""

from enclave.importing import identities
from enclave.importing.plan import Plan
from enclave.importing.staging import lent
from enclave.store import Writer

_DESCRIBING = ("name", "category", "supplier", "unit_cost", "reorder_level", "pack_size")


def store_listed(db: Writer, plan: Plan) -> None:
    assert plan.rows
    products = plan.staging.arrow(f"FROM {plan.rows.products}")
    if not products.num_rows:
        return
    with lent(db, products) as new:
        db.execute(f"""
            INSERT INTO product_records (product_id, name, listed)
            SELECT product_id, product_id, false FROM {new} ANTI JOIN product_records USING (product_id)
        """)
        # A file that the store has had before describes only products that are new to it.
        fresh = "(new.is_news OR NOT old.listed)"
        keeps_price = f"old.price_unexported AND {not plan.choices.overwrite_prices}"
        is_newer_count = "new.counted_on >= coalesce(old.counted_on, new.counted_on)"
        db.execute(f"""
            UPDATE product_records old SET
                {", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in _DESCRIBING)},
                lead_time_days = coalesce(TRY_CAST(ceil(new.lead_time_days) AS INTEGER), old.lead_time_days),
                price = CASE WHEN {keeps_price} THEN old.price ELSE coalesce(new.price, old.price) END,
                price_unexported = old.price_unexported AND (new.price IS NULL
                    OR ({keeps_price} AND new.price::DECIMAL(18, 4) IS DISTINCT FROM old.price)),
                stock = CASE WHEN {is_newer_count} THEN new.stock ELSE old.stock END,
                counted_on = greatest(new.counted_on, old.counted_on),
                ordered_elsewhere = coalesce(new.on_order, old.ordered_elsewhere),
                attributes = coalesce(map_concat(old.attributes, new.attributes), new.attributes, old.attributes),
                listed = true,
                name_private = old.name_private AND (old.listed OR new.name IS NULL)
            FROM {new} new WHERE new.product_id = old.product_id AND {fresh}
        """)
        listings = f"SELECT product_id, platform, cells, price_column FROM {new} WHERE platform IS NOT NULL"
        db.execute(f"""
            DELETE FROM platform_listings old USING ({listings}) new
            WHERE new.product_id = old.product_id AND new.platform = old.platform
        """)
        db.execute(f"INSERT INTO platform_listings BY NAME {listings}")
    _adopt_namesakes(db)


def store_unlisted(db: Writer, plan: Plan, share_names: bool, had_data: bool) -> None:
    assert plan.rows
    if not plan.rows.unlisted:
        return
    with lent(db, plan.staging.arrow(f"FROM {plan.rows.unlisted}")) as new:
        db.execute(f"""
            UPDATE product_records old
            SET category = coalesce(old.category, new.category), supplier = coalesce(old.supplier, new.supplier)
            FROM {new} new WHERE new.product_id = old.product_id AND NOT old.listed
        """)
        db.execute(f"""
            INSERT INTO product_records (product_id, name, category, supplier, price, listed, name_private)
            SELECT product_id, coalesce(name, product_id), category, supplier, TRY_CAST(price AS DECIMAL(18, 4)), false,
                   name_private AND {not share_names}
            FROM {new} ANTI JOIN product_records USING (product_id)
        """)
    if had_data:
        db.execute("""
            UPDATE product_records SET name_private = false WHERE name_private AND NOT listed AND product_id IN (
                SELECT product_id FROM orders JOIN product_records USING (product_id)
                WHERE name_private AND product = name GROUP BY product_id HAVING min(customer_id) <> max(customer_id))
        """)


def store_offers(db: Writer, plan: Plan) -> None:
    """A supplier's new price list replaces their old one."""
    assert plan.rows
    if plan.totals.offers:
        with lent(db, plan.staging.arrow(f"FROM {plan.rows.offers}")) as new:
            db.execute(f"DELETE FROM offers WHERE lower(supplier) IN (SELECT lower(supplier) FROM {new})")
            days = "TRY_CAST(ceil(lead_time_days) AS INTEGER) AS lead_time_days"
            db.execute(f"INSERT INTO offers BY NAME SELECT * REPLACE ({days}) FROM {new}")


def _adopt_namesakes(db: Writer) -> None:
    """Lines that gave only a name belong to the product of that name, once a product file brings its SKU."""
    db.execute(f"""
        CREATE TEMP TABLE adopted AS
        SELECT old.product_id AS old_id, min(new.product_id) AS new_id
        FROM product_records old JOIN product_records new ON lower(new.name) = lower(old.name) AND new.listed
        WHERE NOT old.listed AND old.product_id = {identities.product_id_sql("old.name")} AND old.stock IS NULL
          AND NOT old.price_unexported AND old.product_id NOT IN (SELECT product_id FROM restock_orders)
        GROUP BY old_id HAVING count(*) = 1
    """)
    if db.value("SELECT count(*) FROM adopted"):
        db.execute("UPDATE orders SET product_id = new_id FROM adopted WHERE product_id = old_id")
        db.execute("DELETE FROM product_records WHERE product_id IN (SELECT old_id FROM adopted)")
