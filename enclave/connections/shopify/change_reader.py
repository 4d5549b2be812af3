"""Finds what has changed in a Shopify shop since the last sync.

It uses no bulk operation: their files come from a server that is not Shopify's, and cannot hold a refund's lines.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from enclave.connections.platform import Family, Page
from enclave.connections.shopify import operations, orders, products
from enclave.connections.shopify.client import ShopifyClient
from enclave.connections.shopify.replies import (
    Changed,
    Node,
    Nodes,
    ShopifyLine,
    ShopifyOrder,
    ShopifyRefundLine,
    Variant,
    gid,
)

N = TypeVar("N", bound=Node)

# Shopify pages through at most 25,000 records of one query, so a new one is begun well before.
PAGES_OF_A_QUERY = 50
# Shopify's search index lags behind changes, so each sync overlaps the previous one by this much.
_LAG = timedelta(minutes=1)
_WITHHELD = (
    "Shopify leaves out your customers' names and emails. To get them, turn on those fields of protected customer data "
    "in the app's Settings > Access requests, and then read everything again."
)


class ShopifyPosition(BaseModel):
    # Everything that changed before these times has been read.
    products_until: datetime | None = None
    orders_until: datetime | None = None
    # The locations and the access to old orders at that time. New locations mean reading all products again, and new
    # access means reading all orders again.
    locations: dict[str, str] = Field(default_factory=dict)
    saw_all_orders: bool = False


@dataclass(frozen=True)
class ShopFacts:
    """The shop's settings and totals at the start of a sync."""

    zone: tzinfo
    scopes: frozenset[str]
    locations: dict[str, str]
    products: int
    # The number of orders from `first_day` on. `first_day` is None if the app may read all orders.
    orders: int
    first_day: date | None


def from_day(day: date | None, zone: tzinfo) -> str | None:
    """The search query for orders from that day on."""
    return _since("processed_at", datetime.combine(day, time(), zone)) if day else None


class ShopifyReader:
    def __init__(self, client: ShopifyClient, position: ShopifyPosition, facts: ShopFacts) -> None:
        self._client, self._position, self._facts = client, position, facts
        self._with_customers = bool(facts.scopes & {"read_customers", "write_customers"})
        self._places = max(len(facts.locations), 1)

    async def catalogue(self, known: Collection[str]) -> Page:
        position, started = self._position, self._client.now
        since = position.products_until if position.locations == self._facts.locations else None
        changed = await self._changed_products(since) if since else None
        if changed is not None and len({*known, *changed}) == self._facts.products:
            families, expected = await self.families(changed), changed
        else:
            families, expected = products.families(await self._variants(None), self._facts.locations), set(known)
        position.products_until, position.locations = started - _LAG, self._facts.locations
        deleted = expected.difference(each.remote_id for each in families)
        return Page(position.model_dump_json(), families=families, deleted_families=list(deleted))

    async def families(self, ids: Collection[str]) -> list[Family]:
        ordered, variants = sorted(ids), []
        for start in range(0, len(ordered), 100):
            variants += await self._variants(f"product_ids:{','.join(ordered[start : start + 100])}")
        return products.families(variants, self._facts.locations)

    async def orders(self, known: Mapping[str, date | None]) -> AsyncGenerator[Page, None]:
        position, facts, days = self._position, self._facts, dict(known)
        if facts.first_day is None and not position.saw_all_orders:
            position.orders_until = None
        position.saw_all_orders, settled = facts.first_day is None, self._client.now - _LAG
        async for rows in self._changed_orders(position.orders_until):
            position.orders_until = min(rows[-1].updated_at, settled) if rows else position.orders_until
            page = await self._page(rows)
            days |= {each.remote_id: each.day for each in page.orders}
            page.remaining = max(facts.orders - len(days), 0)
            yield page
        position.orders_until = settled
        yield await self._reconciled(days)

    async def _changed_orders(self, since: datetime | None) -> AsyncIterator[list[ShopifyOrder]]:
        after, pages = None, 0
        while True:
            query = since and _since("updated_at", since)
            data = await self._client.run(
                operations.ORDERS, first=100, after=after, query=query, withCustomers=self._with_customers
            )
            page = self._client.server.parsed(Nodes[ShopifyOrder], data.get("page"))
            yield page.nodes
            if not page.page_info.has_next_page:
                return
            after, pages = page.page_info.end_cursor, pages + 1
            if pages >= PAGES_OF_A_QUERY and page.nodes[-1].updated_at != since:
                after, pages, since = None, 0, page.nodes[-1].updated_at

    async def _reconciled(self, days: Mapping[str, date | None]) -> Page:
        """Finds deleted and missed orders, by listing all ids if Shopify's count of orders differs from Enclave's.

        An order from before the days that the app may read is never taken as deleted.
        """
        first_day = self._facts.first_day
        visible = {key for key, day in days.items() if not (first_day and day and day < first_day)}
        found: dict[str, ShopifyOrder | None] = {}
        if len(visible) != self._facts.orders:
            listed = await self._by_id(operations.ORDER_IDS, Node, from_day(first_day, self._facts.zone), first=250)
            for key in visible.symmetric_difference(each.id for each in listed):
                data = await self._client.run(
                    operations.ORDER, id=gid("Order", key), withCustomers=self._with_customers
                )
                found[key] = data["order"] and self._client.server.parsed(ShopifyOrder, data["order"])
        page = await self._page(list(filter(None, found.values())))
        page.deleted_orders = [key for key, order in found.items() if not order]
        page.hidden_orders = list(days.keys() - visible)
        return page

    async def _page(self, rows: list[ShopifyOrder]) -> Page:
        for order in rows:
            await self._complete(order.line_items, Nodes[ShopifyLine], operations.MORE_LINES, gid("Order", order.id))
            for refund in order.refunds:
                more = (Nodes[ShopifyRefundLine], operations.MORE_REFUND_LINES, gid("Refund", refund.id))
                await self._complete(refund.refund_line_items, *more)
        converted = [orders.converted(each, self._facts.zone) for each in rows]
        return Page(self._position.model_dump_json(), converted, remarks=[_WITHHELD] * self._client.withholds_customers)

    async def _complete(self, lines: Nodes[Any], shape: type[Nodes[Any]], operation: str, owner: str) -> None:
        """Fetches the remaining pages of an order's or a refund's lines, and appends them to `lines`."""
        while lines.page_info.has_next_page:
            data = await self._client.run(operation, id=owner, after=lines.page_info.end_cursor)
            more = self._client.server.parsed(shape, (data["owner"] or {}).get("page"))
            lines.nodes, lines.page_info = lines.nodes + more.nodes, more.page_info

    async def _changed_products(self, since: datetime) -> set[str] | None:
        """The ids of the products that have changed. None if they are too many for one reply."""
        data = await self._client.run(
            operations.CHANGED, first=50, places=self._places, query=_since("updated_at", since)
        )
        found = self._client.server.parsed(Changed, data)
        levels = [each.inventory_levels for each in found.locations.nodes]
        lists: list[Nodes[Any]] = [found.products, found.product_variants, found.inventory_items, *levels]
        if any(each.page_info.has_next_page for each in lists):
            return None
        items = found.inventory_items.nodes + [level.item for each in levels for level in each.nodes]
        variants = found.product_variants.nodes + [
            each for item in items if item.variants for each in item.variants.nodes
        ]
        return {each.id for each in found.products.nodes} | {each.product.id for each in variants}

    async def _variants(self, query: str | None) -> list[Variant]:
        return await self._by_id(operations.VARIANTS, Variant, query, first=100, places=self._places)

    async def _by_id(self, operation: str, shape: type[N], query: str | None, **variables: object) -> list[N]:
        """Reads all pages. Each is a new query for the ids after the last one, which avoids Shopify's paging limit."""
        found: list[N] = []
        while True:
            search = " AND ".join(filter(None, (query, f"id:>{found[-1].id}" if found else None)))
            data = await self._client.run(operation, query=search or None, **variables)
            page = self._client.server.parsed(Nodes[shape], data.get("page"))  # type: ignore[valid-type]
            found += page.nodes
            if not page.page_info.has_next_page:
                return found


def _since(field: str, moment: datetime) -> str:
    return f"{field}:>='{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}'"
