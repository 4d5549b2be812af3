"""Converts the changes read from a platform to a batch. Products and customers get the same ids as from files."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Any

import pydantic_core

from enclave.connections.platform import Buyer, Family, Page, RemoteItem, RemoteLine, RemoteOrder
from enclave.importing.columns import platforms
from enclave.importing.products.attributes import option_name
from enclave.ingest import batch, identities
from enclave.ingest.batch import Batch, SourceName
from enclave.ingest.identities import customers
from enclave.ingest.identities.products import ProductIndex
from enclave.ingest.staging import Staging
from enclave.ingest.syncs import Changes, Record
from enclave.store import Reader, literal
from enclave.store.bulk import ONE_OF, as_json
from enclave.store.saved_connections import Connection

Row = dict[str, Any]

_BUYER = dict.fromkeys(Buyer.__slots__, "VARCHAR")
_ORDERS = dict.fromkeys(("order_id", "status", "channel"), "VARCHAR") | {"order_date": "DATE"} | _BUYER
_LINES = dict.fromkeys(("order_id", "product_id", "product", "supplier"), "VARCHAR") | dict.fromkeys(
    ("quantity", "unit_price", "amount", "cost", "position"), "DOUBLE"
)


def digest(record: RemoteOrder | Family) -> str:
    """A hash of all the fields that Enclave reads. A timestamp would miss two changes within one second."""
    return hashlib.blake2b(pydantic_core.to_json(record), digest_size=8).hexdigest()


def changes(
    db: Reader, staging: Staging, connection: Connection, page: Page, currency: str | None, today: date
) -> Changes:
    """The page's stock is counted as of `today`."""
    ids = _ProductIds(db, connection.name, page)
    items = [(ids.of_item(item), family, item) for family in page.families for item in family.items]
    orders = list({each.remote_id: each for each in page.orders}.values())  # one may have changed while it was read
    numbers = _numbers(db, connection, orders, page.deleted_orders)
    lines, people = _lines(db, staging, orders, numbers, ids) if orders else (None, None)
    location = db.value(
        "SELECT l.name FROM sources JOIN locations l USING (location_id) WHERE source_id = ?", [connection.source_id]
    )
    shared = {"platform": connection.name, "counted_on": today, "complete": False}
    counts = [
        shared | {"product_id": product_id, "location": place or location, "stock": stock}
        for product_id, _, item in items
        for place, stock in item.stock.items() or [(None, None)]
    ]
    made = Batch.of(
        *(staging, connection.name, SourceName(connection.name)),
        lines=lines,
        customers=people,
        products=batch.table((_product(key, item) | shared for key, _, item in items), batch.PRODUCTS),
        listings=batch.table((_listing(at, *each) | shared for at, each in enumerate(items)), batch.LISTINGS),
        counts=batch.table(counts, batch.COUNTS),
        currency=currency,
        connection=connection.name,
    )
    records = [Record("family", each.remote_id, digest(each)) for each in page.families]
    records += [Record("order", each.remote_id, digest(each), numbers[each.remote_id], each.day) for each in orders]
    deleted = [Record("family", key, "") for key in page.deleted_families]
    deleted += [Record("order", key, "") for key in page.deleted_orders]
    return Changes(made, records, deleted, [Record("order", key, "") for key in page.hidden_orders])


class _ProductIds:
    """A product keeps its id for as long as the platform has it, even if its SKU changes."""

    def __init__(self, db: Reader, platform: str, page: Page) -> None:
        read = {item.remote_id for family in page.families for item in family.items}
        replaced = {*page.deleted_families, *(family.remote_id for family in page.families)}
        query = "SELECT remote_id, family, product_id FROM platform_listings WHERE platform = ? AND remote_id <> ''"
        self._by_remote: dict[str, str] = {
            remote_id: product_id
            for remote_id, family, product_id in db.rows(query, [platform])
            if remote_id in read or family not in replaced
        }
        self._taken = set(self._by_remote.values())
        self._db = db

    @cached_property
    def _index(self) -> ProductIndex:
        """Only items and lines without a SKU need it."""
        return ProductIndex(self._db)

    def of_item(self, item: RemoteItem) -> str:
        if item.remote_id not in self._by_remote:
            free = next(each for each in self._wanted(item) if each and each not in self._taken)
            self._by_remote[item.remote_id] = free
            self._taken.add(free)
        return self._by_remote[item.remote_id]

    def of_line(self, line: RemoteLine) -> str | None:
        return self._by_remote.get(line.item or "") or line.sku or (line.name and self._index.named(line.name))

    def _wanted(self, item: RemoteItem) -> Iterator[str | None]:
        yield from (item.sku, item.file_id)
        yield self._index.named(item.name)
        yield from map(identities.product_id, (item.name, f"{item.name} {item.remote_id}"))


def _numbers(
    db: Reader, connection: Connection, orders: Sequence[RemoteOrder], deleted: Sequence[str]
) -> dict[str, str]:
    """Each order's number, by remote id. Some plugins reuse numbers, so a later order gets its remote id appended."""
    query = f"""
        SELECT number, remote_id FROM synced_records
        WHERE connection_id = ? AND number {ONE_OF} AND NOT remote_id {ONE_OF}
    """
    owners = dict(db.rows(query, [connection.connection_id, as_json(each.number for each in orders), as_json(deleted)]))
    return {
        each.remote_id: each.number
        if owners.setdefault(each.number, each.remote_id) == each.remote_id
        else f"{each.number} ({each.remote_id})"
        for each in orders
    }


def _lines(
    db: Reader, staging: Staging, orders: Sequence[RemoteOrder], numbers: Mapping[str, str], ids: _ProductIds
) -> tuple[str, str | None]:
    """The staging relations of the lines and of their customers."""
    heads = (
        {"order_id": numbers[each.remote_id], "status": each.status, "channel": each.channel, "order_date": each.day}
        | {name: getattr(each.buyer, name) for name in _BUYER}
        for each in orders
        if each.lines
    )
    buyers = customers.identified(staging, staging.table_of(batch.table(heads, _ORDERS)), customers.Known(db))
    sold = staging.table_of(batch.table(_rows(orders, numbers, ids), _LINES))
    lines = staging.table(f"""
        SELECT sold.*, status, channel, order_date, customer_id, country, region, unit_cost AS list_cost,
               row_number() OVER (PARTITION BY order_id ORDER BY position) AS line_no,
               if(amount < 0, NULL, round(coalesce(1 - amount / nullif(quantity * unit_price, 0), 0), 6)) AS discount
        FROM {sold} sold JOIN {buyers} USING (order_id)
        LEFT JOIN {staging.table_of(db.arrow("SELECT product_id, unit_cost FROM product_records"))} USING (product_id)
        WHERE regexp_full_match(product, {literal("|".join(platforms.not_revenue_names()))}, 'i') IS NOT TRUE
    """)
    return lines, customers.gathered(staging, None, buyers)


def _rows(orders: Sequence[RemoteOrder], numbers: Mapping[str, str], ids: _ProductIds) -> Iterator[Row]:
    every = ((numbers[order.remote_id], line) for order in orders for line in order.lines)
    for position, (number, line) in enumerate(every):
        yield {
            "order_id": number,
            "product_id": ids.of_line(line),
            "product": line.name,
            "supplier": line.supplier,
            "quantity": line.quantity,
            "unit_price": line.unit_price,
            "amount": line.amount,
            "cost": line.cost,
            "position": position,
        }


def _product(product_id: str, item: RemoteItem) -> Row:
    same = ("name", "parent", "category", "supplier", "unit_cost", "reorder_level", "archived")
    return {name: getattr(item, name) for name in same} | {
        "product_id": product_id,
        "price": None if item.price is None else float(item.price),
        "is_goods": None if item.is_goods else False,
        "attributes": {option_name(name): [value] for name, value in item.options.items()},
    }


def _listing(position: int, product_id: str, family: Family, item: RemoteItem) -> Row:
    prices = {name: float(price) for name in ("price", "sale_price") if (price := getattr(item, name)) is not None}
    return prices | {
        "product_id": product_id,
        "remote_id": item.remote_id,
        "family": family.remote_id,
        "position": position,
        "cells": dict(item.cells),
        "price_column": item.price_column,
        "takes_stock": False,
    }
