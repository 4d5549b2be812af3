"""Prices that were changed here, laid out so that the shop's platform can import them."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from enclave.base.formats import CENT
from enclave.store import Reader, Topic, Writer
from enclave.store.bulk import as_json, as_relation

# Shopify reads the rows of one handle as one product with all its variants, so they go back together.
_HANDLE = "coalesce(cells['Handle'], cells['URL handle'])"


@dataclass(frozen=True)
class PriceFile:
    """`platform` is None for products that came from no platform's product export."""

    platform: str | None
    rows: list[dict[str, str]]
    # The changed prices that it carries.
    prices: Mapping[str, Decimal]


def unexported(db: Reader) -> int:
    return int(db.value("SELECT count(*) FROM product_records WHERE price_unexported AND price IS NOT NULL"))


def price_files(db: Reader) -> list[PriceFile]:
    """One for each platform that has a changed price."""
    listings = db.rows(f"""
        WITH listing AS (
            SELECT *, {_HANDLE} AS handle, l.rowid AS place
            FROM product_records LEFT JOIN platform_listings l USING (product_id) WHERE price IS NOT NULL
        )
        SELECT platform, product_id, name, price, price_unexported, cells, price_column FROM listing
        WHERE price_unexported OR handle IN (SELECT handle FROM listing WHERE price_unexported)
        ORDER BY platform, handle, place, product_id
    """)
    rows: dict[str | None, list[dict[str, str]]] = {}
    prices: dict[str | None, dict[str, Decimal]] = {}
    for platform, product_id, name, price, changed, cells, price_column in listings:
        identity = cells or {"SKU": product_id, "Name": name}
        rows.setdefault(platform, []).append({**identity, price_column or "Price": plain_amount(price)})
        if changed:
            prices.setdefault(platform, {})[product_id] = price
    return [PriceFile(platform, rows[platform], prices[platform]) for platform in prices]


def mark_exported(db: Writer, prices: Mapping[str, Decimal]) -> None:
    """A price that has changed again since the file was made stays unexported."""
    db.execute(
        f"""
        UPDATE product_records SET price_unexported = false FROM {as_relation(["id", "exported"])}
        WHERE product_id = id AND price = exported::DECIMAL(18, 4)
        """,
        [as_json({"id": key, "exported": price} for key, price in prices.items())],
    )
    db.announce(Topic.PRODUCTS)


def plain_amount(amount: Decimal) -> str:
    """With a point, no sign and no separators, as importers want it."""
    return f"{amount.normalize():f}" if amount % CENT else f"{amount:.2f}"
