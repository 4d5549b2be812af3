"""Stores each platform's own price for a product, separately from the other platforms' and from the shop's."""

from collections.abc import Sequence

from enclave.ingest.batch import Batch
from enclave.ingest.differences import Difference
from enclave.ingest.staging import lent_query
from enclave.store import Writer, listings

# Identifies a product in a platform's export. A new export replaces all earlier listings with the same value, so
# variants that were removed from a handle, or an id's former SKU, are dropped.
_IDENTITY = "coalesce(cells['Handle'], cells['URL handle'], cells['ID'], cells['Token'])"
_OWN = "FROM platform_listings own WHERE own.product_id = old.product_id AND own.platform = new.platform"

# An SQL condition on a product's stored record `old` and the batch's row `new`: the shop has a new price that has not
# been sent to the batch's platform. For a plain spreadsheet, any platform counts.
PRICE_IS_UNSENT = f"coalesce((SELECT bool_or(own.new_price IS NOT NULL) {_OWN}), old.price_unexported)"


def with_own_prices(batch: Batch, products: str) -> str:
    """SQL for the batch's products, with a NULL price wherever the batch must not change the shop's price.

    The shop's price follows a connected platform, or else the platform whose price it equalled. Another platform's
    price does not move it. An export from a connected platform is treated as a plain spreadsheet, since only the
    connection knows the platform's current prices.
    """
    is_live = batch.connection is not None
    platform = "platform" if is_live else "if(platform IN (SELECT name FROM connections), NULL, platform)"
    agrees = f"{is_live} OR EXISTS ({_OWN} AND own.price = old.price)"
    return f"""(
        SELECT new.* REPLACE (CASE WHEN new.platform IS NULL OR NOT EXISTS (
            FROM platform_listings other
            WHERE other.product_id = old.product_id AND other.platform <> new.platform AND other.price = old.price
              AND (other.remote_id IS NOT NULL OR NOT ({agrees}))
        ) THEN new.price END AS price)
        FROM (SELECT * REPLACE ({platform} AS platform) FROM {products}) new
        LEFT JOIN product_records old USING (product_id)
    )"""


def write(db: Writer, batch: Batch, differences: Sequence[Difference]) -> None:
    """Call it after the products are written. It reads their rows from the temporary table `new`."""
    from_spreadsheets = set(db.values("SELECT product_id FROM new WHERE platform IS NULL"))
    with lent_query(db, batch.staging, f"FROM {batch.listings}") as given:
        db.execute(f"""
            CREATE OR REPLACE TEMP TABLE listed AS
            SELECT * REPLACE (TRY_CAST(price AS DECIMAL(18, 4)) AS price,
                              TRY_CAST(sale_price AS DECIMAL(18, 4)) AS sale_price)
            FROM {given} WHERE {batch.connection is not None} OR platform NOT IN (SELECT name FROM connections)
        """)
    _merge(db, is_live=batch.connection is not None)
    changed = [each for each in differences if each.figure == "price" and not each.kept]
    listings.hold_prices(
        db, [(each.product_id, each.before) for each in changed if each.product_id in from_spreadsheets]
    )


def _merge(db: Writer, *, is_live: bool) -> None:
    """Merges the batch's listings into `platform_listings`.

    An unsent price keeps waiting, unless the platform now has it or the operator let the import overwrite it.
    """
    described = ("cells", "price_column", "price", "sale_price", "takes_stock", "remote_id", "family", "position")
    db.execute(f"""
        DELETE FROM platform_listings
        WHERE NOT {is_live} AND {_IDENTITY} <> ''
          AND (platform, {_IDENTITY}) IN (SELECT (platform, {_IDENTITY}) FROM listed WHERE {_IDENTITY} <> '')
          AND (platform, product_id) NOT IN (SELECT (platform, product_id) FROM listed);

        UPDATE platform_listings old SET {", ".join(f"{name} = listed.{name}" for name in described)},
            new_price = if(listed.price IN (new_price, p.price), NULL, new_price)
        FROM listed JOIN product_records p USING (product_id)
        WHERE (old.platform, old.product_id) = (listed.platform, listed.product_id);

        INSERT INTO platform_listings BY NAME
        SELECT listed.*, if(price_unexported, nullif(p.price, listed.price), NULL) AS new_price,
               listed.price AS base_price
        FROM listed JOIN product_records p USING (product_id) ANTI JOIN platform_listings USING (platform, product_id)
    """)
