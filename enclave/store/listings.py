"""Marks prices and stock as waiting for the platforms that list their products, and as told."""

from collections.abc import Iterable

from enclave.store.access import Writer
from enclave.store.bulk import ONE_OF, as_json, as_relation

# SQL for a product with a price that some platform has not been told.
PRICE_WAITS = "product_id IN (SELECT product_id FROM unsent_prices)"


def hold_prices(db: Writer, prices_before: Iterable[tuple[str, object]]) -> None:
    """For products whose price the shop has just changed. Going back to the earlier price ends the wait."""
    first_before = "if(new_price IS NULL, before::DECIMAL(18, 4), shop_price_before)"
    db.execute(
        f"""
        UPDATE platform_listings l
        SET new_price = CASE WHEN p.price = l.price OR p.price = {first_before} THEN NULL ELSE p.price END,
            base_price = l.price, shop_price_before = {first_before}
        FROM {as_relation(["id", "before"])} JOIN product_records p ON p.product_id = id
        WHERE l.product_id = id AND price_column <> ''
        """,
        [as_json({"id": key, "before": price} for key, price in prices_before)],
    )
    release_prices(db)


def release_prices(db: Writer) -> None:
    """A typed price stops being protected from imports once no platform waits for it."""
    db.execute("""
        UPDATE product_records SET price_unexported = false WHERE price_unexported AND product_id IN (
            SELECT product_id FROM platform_listings GROUP BY product_id HAVING count(new_price) = 0)
    """)


def hold_stock(db: Writer, entries: Iterable[int]) -> None:
    """For new movements, before the balances follow them. A count that tells a platform nothing new does not wait."""
    db.execute(
        f"""
        UPDATE stock_movements m SET unsent = platforms FROM (
            SELECT entry, list(target.platform ORDER BY target.platform) AS platforms
            FROM (SELECT * EXCLUDE (platform) FROM stock_movements WHERE entry::VARCHAR {ONE_OF}) new
            JOIN stock_targets target USING (product_id, location_id)
            LEFT JOIN listed_stock listed USING (platform, product_id, location_id)
            LEFT JOIN unsent_stock waiting USING (platform, product_id, location_id)
            LEFT JOIN stock_balances balance USING (product_id, location_id)
            WHERE quantity IS NOT NULL AND (
                kind <> 'count' OR last_entry IS NOT NULL
                OR quantity IS DISTINCT FROM coalesce(listed.stock, balance.stock))
            GROUP BY entry
        ) held WHERE held.entry = m.entry
        """,
        [as_json(map(str, entries))],
    )


def release_stock(db: Writer, told: str, parameters: Iterable[object] = ()) -> None:
    """`told` is a query for one `platform`'s `product_id`, `location_id` and the `last_entry` that it now knows of."""
    db.execute(
        f"""
        UPDATE stock_movements m SET unsent = list_filter(unsent, lambda each: each <> told.platform) FROM ({told}) told
        WHERE (m.product_id, m.location_id) = (told.product_id, told.location_id::INTEGER)
          AND entry <= last_entry::INTEGER AND len(unsent) > 0
        """,
        list(parameters),
    )
