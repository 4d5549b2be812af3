"""Unsent changes as files that the shop's platforms can import."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from enclave.base import exporting
from enclave.base.errors import EnclaveError
from enclave.base.formats import CENT, shown
from enclave.inventory.unsent import Unsent
from enclave.store import Reader
from enclave.store.columns import OWN_SKU

Row = dict[str, str]

_STOCK_COLUMNS = {"WooCommerce": "Stock", "Amazon": "quantity"}


@dataclass(frozen=True)
class PlatformFile:
    title: str
    rows: Sequence[Row]
    changes: Sequence[Unsent]
    is_tab_separated: bool = False

    @property
    def suffix(self) -> str:
        return "txt" if self.is_tab_separated else "csv"

    def save(self, path: Path) -> None:
        headings = list(dict.fromkeys(heading for row in self.rows for heading in row))
        rows = [[row.get(heading, "") for heading in headings] for row in self.rows]
        if not self.is_tab_separated:
            exporting.write_table(path, headings, rows)
            return
        with exporting.replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows([headings, *rows])

    @property
    def has_apostrophes(self) -> bool:
        """Whether saving puts an apostrophe before some cell, to keep a spreadsheet from running it as a formula."""
        cells = (cell for row in self.rows for cell in row.values())
        return not self.is_tab_separated and any(map(exporting.looks_like_formula, cells))


@dataclass(frozen=True)
class _Listing:
    cells: Row
    price_column: str
    price: Decimal | None

    @property
    def handle(self) -> str | None:
        return self.cells.get("Handle") or self.cells.get("URL handle")


def files(db: Reader, platform: str | None, changes: Sequence[Unsent]) -> list[PlatformFile]:
    """The files for one platform's changes: one of prices, and one of stock for each location."""
    prices = [each for each in changes if each.kind == "price"]
    if platform is None:
        return [PlatformFile("New prices", _plain_rows(db, prices), prices)] * bool(prices)
    query = "SELECT product_id, cells, price_column, price FROM platform_listings WHERE platform = ? ORDER BY position"
    listed = {key: _Listing(*rest) for key, *rest in db.rows(query, [platform])}
    if unwritable := [each for each in changes if not listed[each.product_id].cells]:
        raise EnclaveError(f"{shown(unwritable[0].name)} has options that a file cannot carry, so it can only be sent.")
    brand = platform.split()[0]
    if brand == "Amazon":
        listed = {
            key: _Listing({"sku": next(iter(each.cells.values()))}, "price", None) for key, each in listed.items()
        }
    found = [(f"New prices for {platform}", list(_price_rows(listed, prices)), prices)]
    for location in dict.fromkeys(each.location for each in changes if each.location):
        counts = [each for each in changes if each.location == location]
        rows = [_stock_row(db, brand, listed[each.product_id], each) for each in counts]
        found.append((f"Stock for {platform}" + f" at {location}" * (brand == "Shopify"), rows, counts))
    return [PlatformFile(*each, is_tab_separated=brand == "Amazon") for each in found if each[1]]


def plain_amount(amount: Decimal) -> str:
    """Formats a price as platforms import it: with a decimal point, and no currency symbol or thousands separator."""
    return f"{amount.normalize():f}" if amount % CENT else f"{amount:.2f}"


def _plain_rows(db: Reader, prices: Sequence[Unsent]) -> list[Row]:
    skus = dict(db.rows(f"SELECT product_id, coalesce({OWN_SKU}, '') FROM product_records WHERE price_unexported"))
    return [
        {"SKU": skus.get(each.product_id, ""), "Name": each.name, "Price": plain_amount(each.ours)} for each in prices
    ]


def _price_rows(listed: Mapping[str, _Listing], changes: Sequence[Unsent]) -> Iterator[Row]:
    """Shopify deletes the variants that a file omits, so unchanged variants are included at their current price."""
    new = {each.product_id: each.ours for each in changes}
    handles = {listed[key].handle for key in new} - {None}
    going = [(key, each) for key, each in listed.items() if key in new or each.handle in handles]
    for key, listing in sorted(going, key=lambda each: each[1].handle or ""):
        if (price := new.get(key, listing.price)) is None:
            raise EnclaveError(
                f"Shopify's price for a variant of {shown(listing.handle or key)} is not known. "
                "Import a fresh product export from Shopify first."
            )
        yield listing.cells | {listing.price_column: plain_amount(price)}


def _stock_row(db: Reader, brand: str, listing: _Listing, change: Unsent) -> Row:
    stock = f"{max(change.ours, Decimal(0)).normalize():f}"
    if brand != "Shopify":
        return listing.cells | {_STOCK_COLUMNS[brand]: stock}
    if not (location := db.value("SELECT name FROM locations WHERE location_id = ?", [change.location_id])):
        raise EnclaveError(
            "Shopify's stock file must name the location. Import Shopify's inventory export first, and keep your stock."
        )
    headers = {"URL handle": "Handle", "Variant SKU": "SKU"}
    cells = {headers.get(name, name): value for name, value in listing.cells.items() if "Linked" not in name}
    return cells | {location: stock}
