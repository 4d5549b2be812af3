"""Authenticated GraphQL requests to Shopify, paced to stay within its rate limit."""

import asyncio
import time
from datetime import UTC, datetime
from functools import partial
from typing import Any

from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.server import HttpReply, Server, Unanswered
from enclave.connections.shopify.operations import VERSION
from enclave.connections.shopify.replies import Cost, Envelope, Error

# Each app has its own budget of rate-limit points, so being throttled this often means that something else is wrong.
_THROTTLED_TRIES = 6
# An app from before 2026 has a permanent access token in place of a client ID and a secret.
_TOKEN_PREFIXES = ("shpat_", "shpca_", "shppa_")
_PERSONAL = frozenset({"email", "phone", "name", "address1", "customer", "billingAddress", "shippingAddress"})


class ShopifyClient:
    def __init__(self, address: str, keys: Keys) -> None:
        self.server = Server("Shopify", address, keys.key, keys.secret)
        # When Shopify sent its latest reply.
        self.now = datetime.now(UTC)
        # True once Shopify has withheld customers' details from a reply.
        self.withholds_customers = False
        self._keys = keys
        self._permanent_token = next(
            (each for each in (keys.key, keys.secret) if each.startswith(_TOKEN_PREFIXES)), None
        )
        self._token = self._permanent_token
        self._costs: dict[str, float] = {}
        self._page_sizes: dict[str, int] = {}
        self._points, self._refill, self._counted_at = float("inf"), 1.0, 0.0

    async def run(self, operation: str, **variables: object) -> dict[str, Any]:
        """Runs an operation, and returns its data. If Shopify finds it too costly, the page size `first` is reduced."""
        for _ in range(_THROTTLED_TRIES):
            if isinstance(first := variables.get("first"), int):
                variables["first"] = first = self._page_sizes.get(operation, first)
            await self._wait_for_points(operation)
            answer = await self._ask(operation, variables)
            self._record_cost(operation, answer.extensions.cost)
            errors = {error.extensions.get("code"): error for error in answer.errors if not self._is_withheld(error)}
            if not errors and answer.data is not None:
                return answer.data
            if (costly := errors.get("MAX_COST_EXCEEDED")) and isinstance(first, int) and first > 1:
                share = costly.extensions.get("maxCost", 1) / costly.extensions.get("cost", 2)
                self._page_sizes[operation] = max(int(first * min(share, 0.7)), 1)
                del self._costs[operation]
            elif "THROTTLED" not in errors:
                raise self._graphql_error(errors)
        raise EnclaveError("Shopify is limiting how often it is asked. Try again in a few minutes.", "failed")

    async def _wait_for_points(self, operation: str) -> None:
        points = self._points + (time.monotonic() - self._counted_at) * self._refill
        await asyncio.sleep(max(self._costs.get(operation, 0) - points, 0) / self._refill)

    def _record_cost(self, operation: str, cost: Cost) -> None:
        self._costs[operation] = cost.requested_query_cost
        if bucket := cost.throttle_status:
            self._points, self._refill = bucket.currently_available, max(bucket.restore_rate, 1)
            self._counted_at = time.monotonic()

    async def _ask(self, operation: str, variables: dict[str, object]) -> Envelope:
        async def attempt() -> HttpReply:
            self._token = self._token or await self._new_token()
            parts = {
                "json": {"query": operation, "variables": variables},
                "headers": {"X-Shopify-Access-Token": self._token},
            }
            request = partial(self.server.request, "POST", f"/admin/api/{VERSION}/graphql.json", **parts)
            # Even mutations are safe to retry: prices are set to absolute values, and stock changes have idempotency
            # keys.
            return await self.server.send(request, is_repeatable=True)

        if (reply := await attempt()).status == 401 and not self._permanent_token:  # a token lasts a day
            self._token = None
            reply = await attempt()
        if reply.status != 200 or reply.data is None:
            raise self._http_error(reply)
        self.now = reply.sent_at
        return self.server.parsed(Envelope, reply.data)

    async def _new_token(self) -> str:
        form = {"grant_type": "client_credentials", "client_id": self._keys.key, "client_secret": self._keys.secret}
        request = partial(self.server.request, "POST", "/admin/oauth/access_token", data=form)
        reply = await self.server.send(request, is_repeatable=True)
        if not (isinstance(reply.data, dict) and isinstance(token := reply.data.get("access_token"), str)):
            raise self._http_error(reply)
        self.server.secrets.add(token)
        return token

    def _is_withheld(self, error: Error) -> bool:
        """Whether the error only says that a buyer's details were withheld, as the app may not read protected data."""
        is_withheld = (
            error.extensions.get("code") == "ACCESS_DENIED" and len(error.path) > 1 and error.path[-1] in _PERSONAL
        )
        self.withholds_customers |= is_withheld
        return is_withheld

    def _http_error(self, reply: HttpReply) -> EnclaveError:
        if "shop_not_permitted" in str(reply.data):
            return EnclaveError("The app and the shop must belong to the same organisation in Shopify.", "refused")
        if reply.status in (400, 401, 403):
            return EnclaveError(
                "Shopify did not accept the client ID and the secret. Copy them again from the app's Settings in the "
                "Dev Dashboard, and check that the app is installed on this shop, in the same organisation.",
                "refused",
            )
        if reply.status in (402, 404, 423):
            return EnclaveError(f"There is no open shop at {self.server.address} (status {reply.status}).", "failed")
        return Unanswered(
            f"{self.server.address} answered with a web page in place of Shopify's data (status {reply.status})."
        )

    def _graphql_error(self, errors: dict[Any, Error]) -> EnclaveError:
        if denied := errors.get("ACCESS_DENIED"):
            return EnclaveError(
                f"The app lacks a permission. Shopify said {self.server.quoted(denied.message)} Check its scopes, and "
                "turn on protected customer data in its Settings > Access requests.",
                "refused",
            )
        said = self.server.quoted(next(iter(errors.values())).message) if errors else "nothing."
        return Unanswered(f"Shopify could not answer. It said {said}")
