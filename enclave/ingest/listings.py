"""Each platform has its own price for a product. This keeps them apart from each other, and from the shop's."""

from collections.abc import Sequence

from enclave.ingest.batch import Batch
from enclave.ingest.differences import Difference
from enclave.ingest.staging import lent_query
from enclave.store import Writer, listings

# What a platform's file says of one of these replaces all that it said before: a handle's variants, or one id's SKU.
_IDENTITY = "coalesce(cells['Handle'], cells['URL handle'], cells['ID'], cells['Token'])"
_OWN = "FROM platform_listings own WHERE own.product_id = old.product_id AND own.platform = new.platform"

# These are SQL for a product's `old` record and the batch's `new` row.
# The shop has set a price that the batch's platform, or any platform for a spreadsheet, has not been told.
PRICE_IS_UNSENT = f"coalesce((SELECT bool_or(own.new_price IS NOT NULL) {_OWN}), old.price_unexported)"


def with_own_prices(batch: Batch, products: str) -> str:
    """SQL for the batch's products, with no price where that is one platform's and the shop's price is another's.

    The shop's price follows a connected platform, or else the one that it agreed with. A connected platform's own
    export counts as a spreadsheet, since only the connection knows what the platform has now.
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
    """After the products, whose rows are in the table `new`."""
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
    """A waiting price goes on waiting unless the platform has it, or the operator let the platform's overwrite it."""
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
