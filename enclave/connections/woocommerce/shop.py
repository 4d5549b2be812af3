"""A WooCommerce shop as a platform."""

import contextlib
from collections.abc import AsyncGenerator, Collection, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import groupby

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.platform import Account, Family, Fate, NewPrice, NewStock, Page, RemoteItem
from enclave.connections.server import Unanswered
from enclave.connections.woocommerce.change_reader import WooPosition, WooReader
from enclave.connections.woocommerce.client import Missing, WooClient
from enclave.connections.woocommerce.products import MARK
from enclave.connections.woocommerce.replies import BatchResult, Currency, Site, WooProduct

# WooCommerce takes 100 at once, but a slow host runs out of time before it has saved them.
_BATCH = 25
# By then PHP has finished a request or been stopped, even one whose sender is long gone.
LONGEST_REQUEST = timedelta(minutes=2)


class WooCommerce:
    repeats_safely = False

    def __init__(self, address: str, keys: Keys, position: str) -> None:
        read = WooPosition.model_validate_json(position)
        self._client = WooClient(address, keys, read.way)
        self._server, self._is_new = self._client.server, read.products_until is None
        self._reading = WooReader(self._client, read)

    async def account(self) -> Account:
        await self._client.find_way_in("orders", per_page=1, _fields="id")
        currency, site = None, Site()
        if self._is_new:  # later on, each order names its own
            with contextlib.suppress(Missing):
                currency = self._server.parsed(Currency, (await self._client.get("data/currencies/current")).data).code
        request = partial(self._server.request, "GET", "/wp-json/", params={"_fields": Site.fields()})
        if (index := await self._server.send(request, is_repeatable=True)).status == 200 and index.data:  # or hidden
            site = self._server.parsed(Site, index.data)
        today = clock.today() if site.gmt_offset is None else (clock.now() + timedelta(hours=site.gmt_offset)).date()
        return Account(site.name, currency, today)

    async def catalogue(self, known: Collection[str]) -> Page:
        return await self._reading.catalogue(known)

    def orders(self, known: Mapping[str, date | None]) -> AsyncGenerator[Page, None]:
        return self._reading.orders(known)

    async def families(self, ids: Collection[str]) -> list[Family]:
        return await self._reading.families(ids)

    async def set_prices(self, prices: Sequence[NewPrice]) -> dict[str, str]:
        refused = {}
        for path, group in groupby(sorted(prices, key=_collection), _collection):
            updates = [{"id": int(each.item), "regular_price": each.price} for each in group]
            for start in range(0, len(updates), _BATCH):
                reply = await self._client.post(f"{path}/batch", {"update": updates[start : start + _BATCH]})
                for each in self._server.parsed(BatchResult, reply.data).update:
                    if each.error:
                        refused[str(each.id)] = f"WooCommerce said {self._server.quoted(each.error.message)}"
        return refused

    async def set_stock(self, change: NewStock, item: RemoteItem) -> str | None:
        """It goes as a difference, so that a sale in the same moment is not undone."""
        body = {"inventory_delta": change.after - change.before, "meta_data": [{"key": MARK, "value": change.key}]}
        try:
            reply = await self._client.post(f"{_collection(change)}/{change.item}", body, _fields=WooProduct.fields())
        except EnclaveError as error:
            if isinstance(error, Unanswered) or error.code == "refused":
                raise
            return error.message
        is_tracked = self._server.parsed(WooProduct, reply.data).manage_stock is True
        return None if is_tracked else "WooCommerce does not track its stock."

    def fate(self, change: NewStock, item: RemoteItem) -> Fate:
        if item.stock_reference == change.key:
            # WooCommerce saves the mark even where it ignores the stock. Sales could hide a change just as well.
            return "lost" if item.stock_at(change.location) == change.before else "applied"
        return "unknown" if clock.now() - change.started_at < LONGEST_REQUEST else "not_applied"

    async def aclose(self) -> None:
        await self._server.close()


def _collection(change: NewPrice | NewStock) -> str:
    return "products" if change.item == change.family else f"products/{change.family}/variations"
