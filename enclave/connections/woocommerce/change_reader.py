"""Finds what has changed in a WooCommerce shop since the last sync."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterable, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel, Field

from enclave.base.formats import shown
from enclave.connections.platform import Family, Page
from enclave.connections.woocommerce import orders, products
from enclave.connections.woocommerce.client import Missing, Way, WooClient
from enclave.connections.woocommerce.paged_list import Bookmark, PagedList
from enclave.connections.woocommerce.replies import Child, WooOrder, WooProduct, WooRefund

T = TypeVar("T")
C = TypeVar("C", bound=Child)


class WooPosition(BaseModel):
    way: Way = "password"
    # Everything that changed up to these times has been read.
    products_until: datetime | None = None
    orders_until: datetime | None = None
    # For an unfinished pass over the orders: the value that `orders_until` gets at its end, and where to resume.
    pass_until: datetime | None = None
    place: Bookmark = Bookmark()
    # The order id of each known refund. Deleting a refund does not change its order's modification time, so the list of
    # refunds is compared too.
    refunds: dict[int, int] = Field(default_factory=dict)


class WooReader:
    def __init__(self, client: WooClient, position: WooPosition) -> None:
        self._client, self._position = client, position
        self._orders, self._products = PagedList(client, "orders", WooOrder), PagedList(client, "products", WooProduct)
        # Which of the endpoints "refunds" and "variations" this site lacks. Older versions have them only per parent.
        self._missing_endpoints: set[str] = set()

    async def catalogue(self, known: Collection[str]) -> Page:
        survey, since = await self._products.survey(), self._position.products_until
        changed = await self._products.every(since)
        ids = {*map(int, known), *(each.id for each in changed)}
        unknown, unlisted = await self._products.differences(ids, survey.total)
        wanted = unknown | unlisted | (await self._parents_of_changed_variations(since) if since else set())
        changed += await self._products.among(wanted.difference(each.id for each in changed))
        families = await self._families(changed)
        self._position.products_until = survey.settled
        deleted = unlisted.difference(each.id for each in changed)
        return Page(self._saved(), families=families, deleted_families=list(map(str, deleted)))

    async def families(self, ids: Collection[str]) -> list[Family]:
        return await self._families(await self._products.among(map(int, ids)))

    async def orders(self, known: Collection[str]) -> AsyncGenerator[Page, None]:
        position, ids = self._position, set(map(int, known))
        survey = await self._orders.survey()
        for until in [*filter(None, [position.pass_until]), survey.settled]:
            position.pass_until = until
            async with aclosing(_prefetched(self._orders.pages(position.orders_until, position.place))) as pages:
                async for rows, place, remaining in pages:
                    position.place = place
                    ids.update(each.id for each in rows)
                    yield await self._page(rows, remaining)
            position.orders_until, position.pass_until, position.place = until, None, Bookmark()
        unknown, unlisted = await self._orders.differences(ids, survey.total)
        rows = await self._orders.among(unknown | unlisted | await self._orders_with_other_refunds(ids))
        page = await self._page(rows, 0)
        for key in unlisted.difference(each.id for each in rows):
            (page.deleted_orders if await self._is_deleted(key) else page.hidden_orders).append(str(key))
        yield page

    async def _page(self, rows: Sequence[WooOrder], remaining: int) -> Page:
        refunded = {each.id: [refund.id for refund in each.refunds] for each in rows if orders.needs_refunds(each)}
        refunds = await self._children("refunds", "orders", WooRefund, refunded)
        self._position.refunds |= {refund.id: each.id for each in rows for refund in each.refunds}
        remarks = [
            f"Orders with the status {shown(word)} count as sales, since Enclave does not know that status."
            for word in sorted({each.status for each in rows})
            if not orders.meaning(word)
        ]
        converted = [orders.converted(each, refunds[each.id]) for each in rows]
        return Page(self._saved(), orders=converted, remaining=remaining, remarks=remarks)

    async def _families(self, found: Sequence[WooProduct]) -> list[Family]:
        variable = {each.id: each.variations for each in found if each.variations or each.type == "variable"}
        variations = await self._children("variations", "products", WooProduct, variable, by="parent")
        return [products.family(each, variations[each.id]) for each in found]

    async def _children(
        self, name: str, of: str, shape: type[C], ids: dict[int, list[int]], by: str = "include"
    ) -> dict[int, list[C]]:
        """Fetches refunds or variations, grouped by their parent's id.

        `ids` has the child ids that each parent lists.
        """
        found: dict[int, list[C]] = defaultdict(list)
        wanted: Iterable[int] = ids if by == "parent" else (key for keys in ids.values() for key in keys)
        try:
            for child in (
                [] if name in self._missing_endpoints else await PagedList(self._client, name, shape).among(wanted, by)
            ):
                found[child.parent_id].append(child)
        except Missing:
            self._missing_endpoints.add(name)
        for parent, keys in ids.items():
            if name in self._missing_endpoints or len(found[parent]) < len(keys):
                found[parent] = await PagedList(self._client, f"{of}/{parent}/{name}", shape).every()
        return found

    async def _parents_of_changed_variations(self, since: datetime) -> set[int]:
        try:
            return {each.parent_id for each in await PagedList(self._client, "variations", Child).every(since)}
        except Missing:
            self._missing_endpoints.add("variations")
            return set()

    async def _orders_with_other_refunds(self, among: Collection[int]) -> set[int]:
        known, listing = self._position.refunds, PagedList(self._client, "refunds", Child)
        try:
            unknown, unlisted = await listing.differences(known, await listing.total())
        except Missing:
            return set()
        new = {each.id: each.parent_id for each in await listing.among(unknown)}
        changed = {*new.values(), *map(known.pop, unlisted)}
        known |= new
        return changed.intersection(among)

    async def _is_deleted(self, key: int) -> bool:
        """An order in the trash counts as deleted. One that a plugin only hides from the list does not."""
        try:
            reply = await self._client.get(f"orders/{key}", _fields="id,status")
        except Missing as missing:
            return not missing.is_route
        return isinstance(reply.data, dict) and reply.data.get("status") in orders.NO_ORDERS

    def _saved(self) -> str:
        self._position.way = self._client.way
        return self._position.model_dump_json()


async def _prefetched(pages: AsyncIterator[T]) -> AsyncGenerator[T, None]:
    """Prefetches the next page while the caller works on the current one."""
    coming = asyncio.ensure_future(anext(pages, None))
    try:
        while page := await coming:
            coming = asyncio.ensure_future(anext(pages, None))
            yield page
    finally:
        coming.cancel()
        await asyncio.gather(coming, return_exceptions=True)
