"""Implements `Platform` for Shopify."""

from collections.abc import Sequence
from datetime import timedelta
from zoneinfo import ZoneInfo

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.platform import Account, ChangeReader, Fate, NewPrice, NewStock, RemoteItem
from enclave.connections.server import Unanswered
from enclave.connections.shopify import operations
from enclave.connections.shopify.change_reader import ShopFacts, ShopifyPosition, ShopifyReader, from_day
from enclave.connections.shopify.client import ShopifyClient
from enclave.connections.shopify.replies import About, MutationResult, ShopCounts, UserError, gid

_TO_READ = ("orders", "products", "inventory", "locations")
# Without read_all_orders an app sees 60 days of orders. The oldest two are not relied on, as the cut-off is inexact.
_SURELY_SEEN = timedelta(days=58)
_SIXTY_DAYS = (
    "Shopify gives this app only the last 60 days of orders. For the history, export your orders in Shopify and import "
    "that file: no order is counted twice."
)
# Shopify remembers an idempotency key for 24 hours.
_KEY_LASTS = timedelta(hours=23)
_LONGEST_LIST = 250


class Shopify:
    repeats_safely = True
    _facts: ShopFacts
    reader: ChangeReader

    def __init__(self, address: str, keys: Keys, position: str) -> None:
        self._client, self._position = ShopifyClient(address, keys), ShopifyPosition.model_validate_json(position)
        self._server = self._client.server

    async def account(self) -> Account:
        about = self._server.parsed(About, await self._client.run(operations.SHOP))
        scopes = frozenset(each.handle for each in about.current_app_installation.access_scopes)
        if lacking := [f"read_{each}" for each in _TO_READ if not scopes & {f"read_{each}", f"write_{each}"}]:
            raise _lacks(lacking)
        zone = ZoneInfo(about.shop.iana_timezone)
        today = self._client.now.astimezone(zone).date()
        first_day = None if "read_all_orders" in scopes else today - _SURELY_SEEN
        totals = self._server.parsed(
            ShopCounts, await self._client.run(operations.TOTALS, orders=from_day(first_day, zone))
        )
        locations = {each.id: " ".join(each.name.split()) for each in totals.locations.nodes}
        self._facts = ShopFacts(
            zone, scopes, locations, totals.products_count.count, totals.orders_count.count, first_day
        )
        self.reader = ShopifyReader(self._client, self._position, self._facts)
        return Account(about.shop.name, about.shop.currency_code, today, _SIXTY_DAYS if first_day else None)

    async def set_prices(self, prices: Sequence[NewPrice]) -> dict[str, str]:
        """Shopify updates one product per request, and applies either all the prices in it or none."""
        self._require("write_products")
        refused: dict[str, str] = {}
        for family in dict.fromkeys(each.family for each in prices):
            own = [each for each in prices if each.family == family]
            for start in range(0, len(own), _LONGEST_LIST):
                some = own[start : start + _LONGEST_LIST]
                variants = [{"id": gid("ProductVariant", each.item), "price": each.price} for each in some]
                if error := await self._change(
                    operations.SET_PRICES, product=gid("Product", family), variants=variants
                ):
                    refused |= {each.item: f"Shopify said {self._server.quoted(error.message)}" for each in some}
        return refused

    async def set_stock(self, change: NewStock, item: RemoteItem) -> str | None:
        self._require("write_inventory")
        location = next(key for key, name in self._facts.locations.items() if name.lower() == change.location.lower())
        shelf = {"item": gid("InventoryItem", item.stock_reference or ""), "location": gid("Location", location)}
        variables = shelf | {"key": change.key, "before": change.before}
        if change.is_count:
            error = await self._change(operations.SET_STOCK, **variables, units=change.after)
        else:
            reason = "received" if change.after > change.before else "correction"
            error = await self._change(
                operations.ADJUST_STOCK, **variables, units=change.after - change.before, reason=reason
            )
        if not error:
            return None
        if error.code in ("IDEMPOTENCY_CONCURRENT_REQUEST", "SERVICE_UNAVAILABLE"):
            raise Unanswered("Shopify is still working on an earlier request. Try again in a moment.")
        if error.code == "CHANGE_FROM_QUANTITY_STALE":
            return "The stock changed on Shopify just before it was sent."
        return f"Shopify said {self._server.quoted(error.message)}"

    def fate(self, change: NewStock, item: RemoteItem) -> Fate:
        """If the stock equals the target of a count or of an increase, the change counts as applied.

        A decrease could equally be the result of sales. Then only a retry with the same key can tell, while Shopify
        still remembers that key.
        """
        if item.stock_at(change.location) == change.after and (change.is_count or change.after > change.before):
            return "applied"
        return "unknown" if clock.now() - change.started_at < _KEY_LASTS else "lost"

    async def aclose(self) -> None:
        await self._server.close()

    async def _change(self, operation: str, **variables: object) -> UserError | None:
        data = await self._client.run(operation, **variables)
        return next(iter(self._server.parsed(MutationResult, data.get("result")).user_errors), None)

    def _require(self, scope: str) -> None:
        if scope not in self._facts.scopes:
            raise _lacks([scope])


def _lacks(scopes: Sequence[str]) -> EnclaveError:
    return EnclaveError(
        f"The app lacks the permission {', '.join(scopes)}. In the Dev Dashboard, release a version of it with that "
        "scope, and approve the change in the shop.",
        "refused",
    )
