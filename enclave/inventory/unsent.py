"""The changes of price and stock that were made in Enclave and have not been sent to a platform yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.inventory import history
from enclave.inventory.history import BY_HAND, Fact
from enclave.store import Reader, Topic, Writer, ledger, listings
from enclave.store.bulk import as_json, as_relation

_EVERY = """
    WITH change AS (
        SELECT platform, product_id, 'price' AS kind, price AS theirs, base_price AS base, new_price AS ours, sale_price
        FROM unsent_prices
        UNION ALL BY NAME
        SELECT platform, product_id, location_id, location, last_entry, started_at AS attempted_at,
               if(is_count, 'count', if(has_receipt, 'receipt', 'adjustment')) AS kind, units,
               listed.stock AS theirs, base, if(is_count OR theirs IS NULL, own.stock, theirs + units) AS ours
        FROM unsent_stock JOIN named_locations USING (location_id)
        LEFT JOIN (SELECT product_id, location_id, stock FROM stock_balances) own USING (product_id, location_id)
        LEFT JOIN listed_stock listed USING (platform, product_id, location_id)
        LEFT JOIN (SELECT platform, product_id, location_id, started_at FROM send_attempts)
        USING (platform, product_id, location_id)
    )
    SELECT change.*, name, remote_id, family
    FROM change JOIN product_records USING (product_id) LEFT JOIN platform_listings USING (platform, product_id)
    WHERE ours IS NOT NULL ORDER BY platform, lower(name), product_id, location_id NULLS FIRST
"""


@dataclass(frozen=True)
class Unsent:
    # None for a product that no platform lists.
    platform: str | None
    product_id: str
    name: str
    kind: Literal["price", "count", "receipt", "adjustment"]
    # The platform's current value, its value when the change was made, and the value to send.
    theirs: Decimal | None
    base: Decimal | None
    ours: Decimal
    sale_price: Decimal | None
    location_id: int | None
    location: str | None
    # The net units of the waiting receipts and adjustments.
    units: Decimal | None
    last_entry: int | None
    # When it was sent, if the platform has not answered.
    attempted_at: datetime | None
    # The connection's ids. None where there is no connection.
    remote_id: str | None
    family: str | None

    @property
    def key(self) -> tuple[str | None, str, int | None]:
        return self.platform, self.product_id, self.location_id

    @property
    def wanted(self) -> Decimal | None:
        """The value that the operator approves: the new price or count, or the units of a receipt or adjustment.

        So a receipt remains the same change when sales alter the platform's stock.
        """
        return self.ours if self.kind in ("price", "count") else self.units

    @property
    def is_conflict(self) -> bool:
        """Whether the value changed on the platform in a way that the operator must review.

        A fall in stock does not conflict with a receipt, as sales explain it. A rise does, since the delivery may have
        been entered on the platform too.
        """
        if self.theirs is None or self.attempted_at:
            return False
        if self.base is None:
            return self.kind != "price"
        if self.kind in ("price", "count"):
            return self.theirs != self.base
        return self.theirs > self.base and self.ours > self.theirs

    def written(self, value: Decimal | None, currency: str | None) -> str:
        return formats.exact_money(value, currency) if self.kind == "price" else formats.number(value)

    def warning(self, currency: str | None) -> str:
        if self.attempted_at:
            return f"It was sent, but {self.platform} did not answer. Enclave finds out before it sends it again."
        if self.is_conflict and self.base is None:
            return f"{self.platform} may have this already."
        if self.is_conflict:
            before, now = self.written(self.base, currency), self.written(self.theirs, currency)
            return f"It went from {before} to {now} on {self.platform} meanwhile."
        if self.sale_price is None:
            return ""
        sale = f"sale price of {self.written(self.sale_price, currency)}"
        return (
            f"Its {sale} overrules this while the sale runs."
            if self.sale_price < self.ours
            else f"This ends its {sale}."
        )


def every(db: Reader) -> list[Unsent]:
    return db.records(Unsent, _EVERY)


def count(db: Reader) -> int:
    return int(db.value("SELECT (SELECT count(*) FROM unsent_prices) + (SELECT count(*) FROM unsent_stock)"))


def mark_sent(db: Writer, changes: Sequence[Unsent]) -> None:
    """Marks changes as sent once they are saved to a file. A price that has changed again since keeps waiting."""
    prices = as_json(vars(each) for each in changes if each.kind == "price")
    sent = f"(SELECT * REPLACE (ours::DECIMAL(18, 4) AS ours) FROM {as_relation(['platform', 'product_id', 'ours'])})"
    db.execute(
        f"""
        UPDATE platform_listings l SET price = ours, base_price = ours, new_price = nullif(new_price, ours)
        FROM {sent} t WHERE (l.platform, l.product_id) = (t.platform, t.product_id)
        """,
        [prices],
    )
    db.execute(
        f"""
        UPDATE product_records p SET price_unexported = false FROM {sent} t
        WHERE platform IS NULL AND p.product_id = t.product_id AND price = ours
        """,
        [prices],
    )
    listings.release_prices(db)
    for platform in {each.platform for each in changes}:
        _release_stock(db, [each for each in changes if each.platform == platform and each.kind != "price"])
    db.announce(Topic.PRODUCTS)


def insist(db: Writer, changes: Sequence[Unsent]) -> None:
    """Resolves conflicts in favour of Enclave's value.

    If the platform's value changes again, that is a new conflict.
    """
    for change in changes:
        table, column = ("platform_listings", "base_price") if change.kind == "price" else ("listed_stock", "base")
        there = "true" if change.kind == "price" else f"location_id = {change.location_id}"
        db.execute(
            f"UPDATE {table} SET {column} = ? WHERE platform = ? AND product_id = ? AND {there}",
            [change.theirs, change.platform, change.product_id],
        )
    db.announce(Topic.PRODUCTS)


def discard(db: Writer, changes: Sequence[Unsent]) -> None:
    """Drops changes without sending them, and takes the platform's value back into the shop.

    The shop keeps its new price if another platform has that price or is waiting for it.
    """
    for change in changes:
        if change.kind == "price":
            _discard_price(db, change)
        elif not change.attempted_at:
            _discard_stock(db, change)
    listings.release_prices(db)
    db.announce(Topic.PRODUCTS)


def _discard_price(db: Writer, change: Unsent) -> None:
    own = [change.product_id]
    db.execute(
        "UPDATE platform_listings SET new_price = NULL WHERE platform = ? AND product_id = ?", [change.platform, *own]
    )
    if change.platform is None:
        db.execute("UPDATE product_records SET price_unexported = false WHERE product_id = ?", own)
        return
    price, is_in_use, earlier = db.row(
        """
        SELECT p.price, bool_or(p.price IN (l.price, new_price)),
               any_value(l.price) FILTER (l.price = shop_price_before)
        FROM product_records p JOIN platform_listings l USING (product_id) WHERE product_id = ? GROUP BY ALL
        """,
        own,
    )
    if not is_in_use and (back := earlier or change.theirs) is not None:
        db.execute("UPDATE product_records SET price = ? WHERE product_id = ?", [back, *own])
        kept = Origin(BY_HAND.by, f"Kept the price on {change.platform}")
        history.record(db, [Fact(product_id=change.product_id, kind="price", before=price, after=back)], kept)


def _discard_stock(db: Writer, change: Unsent) -> None:
    _release_stock(db, [change])
    if change.theirs is None:
        return
    shelf = {"product_id": change.product_id, "location_id": change.location_id}
    counted_on = db.value(
        "SELECT counted_on FROM stock_balances WHERE product_id = $product_id AND location_id = $location_id", shelf
    )
    count = {"kind": "count", "day": max(clock.today(), counted_on or date.min), "quantity": change.theirs}
    db.insert("stock_movements", **shelf, **count, entry=ledger.next_entry(db), platform=change.platform)
    insist(db, [change])
    ledger.derive(db, [change.product_id])


def _release_stock(db: Writer, changes: Sequence[Unsent]) -> None:
    sent = f"FROM {as_relation(['platform', 'product_id', 'location_id', 'last_entry'])}"
    listings.release_stock(db, sent, [as_json(map(vars, changes))])
