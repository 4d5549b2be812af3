"""Queues changed prices and stock for the platforms that list the products, and dequeues them once they are sent."""

from collections.abc import Iterable, Sequence

from enclave.store.access import Writer
from enclave.store.bulk import ONE_OF, as_json, as_relation

# An SQL condition for a product whose new price has not been sent to some platform yet.
PRICE_WAITS = "product_id IN (SELECT product_id FROM unsent_prices)"


def hold_prices(db: Writer, prices_before: Iterable[tuple[str, object]]) -> None:
    """Queues the new prices of products that were just repriced. Going back to the earlier price dequeues it."""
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
    """Lets imports overwrite a typed price again, once no platform is waiting for it."""
    db.execute("""
        UPDATE product_records SET price_unexported = false WHERE price_unexported AND product_id IN (
            SELECT product_id FROM platform_listings GROUP BY product_id HAVING count(new_price) = 0)
    """)


def hold_stock(db: Writer, entries: Sequence[int]) -> None:
    """Queues new stock movements for each platform. Call it before the balances are recomputed.

    A count is not queued if it equals the stock that the platform already has, and nothing else is waiting.
    """
    if not entries:
        return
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


def release_stock(db: Writer, sent: str, parameters: Iterable[object] = ()) -> None:
    """Dequeues the stock movements that a platform has received.

    `sent` is a query with the columns `platform`, `product_id`, `location_id` and `last_entry`, which is the newest
    movement that was sent. All its rows must be for one platform.
    """
    db.execute(
        f"""
        UPDATE stock_movements m SET unsent = list_filter(unsent, lambda each: each <> sent.platform) FROM ({sent}) sent
        WHERE (m.product_id, m.location_id) = (sent.product_id, sent.location_id::INTEGER)
          AND entry <= last_entry::INTEGER AND len(unsent) > 0
        """,
        list(parameters),
    )
