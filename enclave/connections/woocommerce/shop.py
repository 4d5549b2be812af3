"""Implements `Platform` for WooCommerce."""

import contextlib
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.platform import Account, ChangeReader, Fate, NewPrice, NewStock, RemoteItem
from enclave.connections.server import Unanswered
from enclave.connections.woocommerce.change_reader import WooPosition, WooReader
from enclave.connections.woocommerce.client import Missing, WooClient
from enclave.connections.woocommerce.products import CHANGE_KEY_FIELD
from enclave.connections.woocommerce.replies import BatchResult, Currency, Site, WooProduct

# WooCommerce takes 100 at once, but a slow host runs out of time before it has saved them.
_BATCH = 25
# After this long, PHP has finished or aborted any request, even one whose client has disconnected.
LONGEST_REQUEST = timedelta(minutes=2)


class WooCommerce:
    repeats_safely = False

    def __init__(self, address: str, keys: Keys, position: str) -> None:
        read = WooPosition.model_validate_json(position)
        self._client = WooClient(address, keys, read.way)
        self._server, self._is_new = self._client.server, read.products_until is None
        self.reader: ChangeReader = WooReader(self._client, read)

    async def account(self) -> Account:
        await self._client.get_finding_auth("orders", per_page=1, _fields="id")
        currency, site = None, Site()
        if self._is_new:  # later syncs take the currency from each order
            with contextlib.suppress(Missing):
                currency = self._server.parsed(Currency, (await self._client.get("data/currencies/current")).data).code
        request = partial(self._server.request, "GET", "/wp-json/", params={"_fields": Site.fields()})
        # Some sites hide this index, and the sync works without it.
        if (index := await self._server.send(request, is_repeatable=True)).status == 200 and index.data:
            site = self._server.parsed(Site, index.data)
        today = clock.today() if site.gmt_offset is None else (clock.now() + timedelta(hours=site.gmt_offset)).date()
        return Account(site.name, currency, today)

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
        """Sends the change as a delta, so that it does not overwrite a sale that happens at the same moment."""
        body = {
            "inventory_delta": change.after - change.before,
            "meta_data": [{"key": CHANGE_KEY_FIELD, "value": change.key}],
        }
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
            # The request arrived, but WooCommerce saves the key even if it ignores the stock change. If the stock is as
            # before, there is no telling whether the change was ignored or sales cancelled it out.
            return "lost" if item.stock_at(change.location) == change.before else "applied"
        return "unknown" if clock.now() - change.started_at < LONGEST_REQUEST else "not_applied"

    async def aclose(self) -> None:
        await self._server.close()


def _collection(change: NewPrice | NewStock) -> str:
    return "products" if change.item == change.family else f"products/{change.family}/variations"
