"""Plays Shopify's Admin GraphQL API, with the rules that its schema cannot state.

With $SHOPIFY_SCHEMA naming the schema's file, every request is validated against that too.
"""

import gzip
import itertools
import json
import os
import re
import time
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

import graphql

from tests.connections.loopback import ZONE, Answer, Loopback

_SCOPES = {"orders": "read_orders", "customer": "read_customers", "productVariantsBulkUpdate": "write_products"}
_SCOPES |= dict.fromkeys(("inventoryAdjustQuantities", "inventorySetQuantities"), "write_inventory")
_PROTECTED = ("email", "phone", "address1")


@cache
def schema():
    if not (path := os.environ.get("SHOPIFY_SCHEMA")):
        return None
    described = json.loads(gzip.decompress(Path(path).read_bytes()))
    return graphql.build_client_schema(described.get("data", described), assume_valid=True)


@cache
def parsed(text):
    document = graphql.parse(text)
    assert not (schema() and graphql.validate(schema(), document)), graphql.validate(schema(), document)
    (operation,) = document.definitions
    return operation


class Refused(Exception):
    def __init__(self, code, message, **more):
        self.error = {"message": message, "extensions": {"code": code, **more}}


class ShopifyApi(Loopback):
    key, secret = "7d0c5be19a44f3", "shpss_91ac63f0d2b7"

    def __init__(self):
        super().__init__()
        self.orders, self.products, self.variants, self.locations = [], [], [], []
        self.numbers, self.currency = itertools.count(1001), "USD"
        self.scopes = {
            "read_orders",
            "read_all_orders",
            "read_customers",
            "read_locations",
            "write_products",
            "write_inventory",
        }
        # The level of protected customer data that the app has turned on.
        self.protection_level, self.is_same_organisation = 2, True
        self.tokens = {}
        self.most_cost, self.most_paged, self.bucket, self.restore_rate = 1000, 25_000, 1000, 1e9
        self._points, self._counted_at = 1000, time.monotonic()
        # Requests that were throttled although an earlier reply had told their cost, so that waiting was possible.
        self.sent_too_soon, self._costs_told = 0, set()
        self._outcomes = {}

    @property
    def can_write(self):
        return "write_products" in self.scopes

    @can_write.setter
    def can_write(self, is_allowed):
        writing = {"write_products", "write_inventory"}
        self.scopes = (
            self.scopes | writing if is_allowed else self.scopes - writing | {"read_products", "read_inventory"}
        )

    def touch(self, record):
        record["updatedAt"] = self.now
        return record

    def answer(self, request):
        assert self.secret not in request.url
        if request.path == "/admin/oauth/access_token":
            return self._token(dict(parse_qsl(request.body)))
        assert request.path == "/admin/api/2026-10/graphql.json"
        if self.tokens.get(request.headers["X-Shopify-Access-Token"], self.now) <= self.now:
            return Answer({"errors": "[API] Invalid API key or access token"}, 401)
        asked = json.loads(request.body)
        operation, variables, errors = parsed(asked["query"]), asked["variables"], []
        if schema():
            coerced = graphql.get_variable_values(schema(), operation.variable_definitions or (), variables)
            assert not isinstance(coerced, list), coerced
        cost = _cost(operation, variables) + 10 * (operation.operation.value == "mutation")
        try:
            self._charge(cost, asked["query"])
            reply = {"data": self._select(self._root(), operation, variables, [], errors)}
        except Refused as refusal:
            reply, errors = {}, [refusal.error]
        status = {"maximumAvailable": self.bucket, "currentlyAvailable": self._points, "restoreRate": self.restore_rate}
        reply["extensions"] = {"cost": {"requestedQueryCost": cost, "throttleStatus": status}}
        return Answer(reply | ({"errors": errors} if errors else {}))

    def _token(self, form):
        if form != {"grant_type": "client_credentials", "client_id": self.key, "client_secret": self.secret}:
            return Answer({"error": "invalid_client"}, 400)
        if not self.is_same_organisation:
            return Answer({"error": "shop_not_permitted"}, 400)
        self.tokens[token := f"shpat_issued{len(self.tokens)}"] = self.now + timedelta(hours=24)
        return Answer({"access_token": token, "expires_in": 86399})

    def _charge(self, cost, query):
        was_told = (query, cost) in self._costs_told
        self._costs_told.add((query, cost))
        if cost > self.most_cost:
            raise Refused("MAX_COST_EXCEEDED", "Query cost is too high.", cost=cost, maxCost=self.most_cost)
        now = time.monotonic()
        self._points, self._counted_at = (
            min(self._points + (now - self._counted_at) * self.restore_rate, self.bucket),
            now,
        )
        if cost > self._points:
            self.sent_too_soon += was_told
            raise Refused("THROTTLED", "Throttled")
        self._points -= cost

    def _root(self):
        """There are no bulk operations, whose files are on another server."""
        sixty_days = self.now - timedelta(days=60)
        orders = (
            self.orders
            if "read_all_orders" in self.scopes
            else [each for each in self.orders if each["processedAt"] > sixty_days]
        )
        items = [each["inventoryItem"] for each in self.variants]
        levels = [level for item in items for level in item["inventoryLevels"]]
        return {
            "shop": {"name": "Ada's Shop", "ianaTimezone": ZONE.key, "currencyCode": self.currency},
            "currentAppInstallation": {"accessScopes": [{"handle": each} for each in self.scopes]},
            "orders": orders,
            "order": lambda id: _by_id(orders, id),  # noqa: A006
            "refund": lambda id: _by_id((refund for each in orders for refund in each["refunds"]), id),  # noqa: A006
            "ordersCount": lambda query=None, limit=10_000: {"count": len(_searched(orders, query)[:limit])},
            "productsCount": lambda limit=10_000: {"count": len(self.products[:limit])},
            "products": self.products,
            "productVariants": self.variants,
            "inventoryItems": items,
            "locations": [
                each | {"inventoryLevels": [level for level in levels if level["location"] is each]}
                for each in self.locations
            ],
            "productVariantsBulkUpdate": self._set_prices,
            "inventoryAdjustQuantities": lambda **given: self._once(given, "changes", items),
            "inventorySetQuantities": lambda **given: self._once(given, "quantities", items),
        }

    def _select(self, value, node, variables, path, errors):
        if isinstance(value, list):
            return [self._select(each, node, variables, [*path, at], errors) for at, each in enumerate(value)]
        if value is None or not node.selection_set:
            return value.isoformat() if isinstance(value, datetime) else value
        found = {}
        for field in _included(node, variables):
            name, alias = field.name.value, (field.alias or field.name).value
            if (name in _SCOPES and _SCOPES[name] not in self.scopes) or (
                name == "orders" and not self.protection_level
            ):
                raise Refused("ACCESS_DENIED", f"Access denied for {name} field.")
            if self.protection_level < 2 and (name in _PROTECTED or (name == "name" and "Address" in str(path[-1:]))):
                errors.append(
                    {"message": "Not approved.", "path": [*path, alias], "extensions": {"code": "ACCESS_DENIED"}}
                )
                found[alias] = None
            else:
                found[alias] = self._select(
                    self._resolve(value, field, variables), field, variables, [*path, alias], errors
                )
        return found

    def _resolve(self, owner, field, variables):
        name, given = field.name.value, _arguments(field, variables)
        if name == "quantities":
            return [{"quantity": owner["available"] + 3 * (each == "on_hand")} for each in given["names"]]
        if callable(value := owner[name]):
            return value(**given, **{each.name.value: _arguments(each, variables) for each in field.directives or ()})
        if "first" not in given:
            return value
        rows = _searched(value, given.get("query"))
        if given.get("sortKey") == "UPDATED_AT":
            rows = sorted(rows, key=lambda each: each["updatedAt"])
            places = [[each["updatedAt"].isoformat(), _number(each)] for each in rows]
        else:
            places = [[at] for at in range(len(rows))]
        last, paged = json.loads(given.get("after") or "[[], 0]")
        start = next((at for at, place in enumerate(places) if place > last), len(rows))
        end = min(start + given["first"], len(rows))
        assert given["first"] <= 250
        assert paged + end - start <= self.most_paged, "too many records were paged through"
        cursor = json.dumps([places[end - 1], paged + end - start]) if rows else None
        return {"nodes": rows[start:end], "pageInfo": {"hasNextPage": end < len(rows), "endCursor": cursor}}

    def _set_prices(self, productId, variants):
        assert len(variants) <= 250
        found = [_by_id(self.variants, each["id"]) for each in variants]
        if not all(each and each["product"]["id"] == productId for each in found):
            return _user_error("PRODUCT_VARIANT_DOES_NOT_EXIST", "Product variant does not exist")
        if any(float(each["price"]) >= 1e6 for each in variants):
            return _user_error("INVALID", "Price is too high")
        for variant, change in zip(found, variants, strict=True):
            self.touch(variant)["price"] = f"{float(change['price']):.2f}"
        return {"userErrors": []}

    def _once(self, given, listed, items):
        key, change = given["idempotent"]["key"], given["input"]
        assert change["name"] == "available"
        assert change["reason"] in ("received", "correction")
        earlier, outcome, at = self._outcomes.get(key, (None, None, None))
        if earlier and self.now - at < timedelta(hours=24):
            return (
                outcome if earlier == change else _user_error("IDEMPOTENCY_KEY_PARAMETER_MISMATCH", "Another request")
            )
        (line,) = change[listed]
        levels = _by_id(items, line["inventoryItemId"])["inventoryLevels"]
        level = next(each for each in levels if each["location"]["id"] == line["locationId"])
        if line["changeFromQuantity"] not in (None, level["available"]):
            outcome = _user_error("CHANGE_FROM_QUANTITY_STALE", "The quantity no longer matches.")
        else:
            self.touch(level)["available"] = (
                line["quantity"] if "quantity" in line else level["available"] + line["delta"]
            )
            outcome = {"userErrors": []}
        self._outcomes[key] = change, outcome, self.now
        return outcome


def _user_error(code, message):
    return {"userErrors": [{"code": code, "message": message}]}


def _number(record):
    return int(record["id"].rpartition("/")[2])


def _by_id(records, key):
    return next((each for each in records if each["id"] == key), None)


def _arguments(node, variables):
    given = {each.name.value: graphql.value_from_ast_untyped(each.value, variables) for each in node.arguments or ()}
    return {name: value for name, value in given.items() if value is not graphql.Undefined}


def _included(node, variables):
    for field in node.selection_set.selections if node.selection_set else ():
        if all(_arguments(each, variables)["if"] for each in field.directives or () if each.name.value == "include"):
            yield field


def _cost(node, variables):
    """As Shopify documents it: an object costs a point, and a connection two and its nodes' cost for each."""
    total = 0
    for field in _included(node, variables):
        if field.selection_set and field.name.value != "pageInfo":
            first = _arguments(field, variables).get("first")
            total += 2 + first * _cost(field, variables) if first else 1 + _cost(field, variables)
    return total


def _searched(rows, query):
    for term in query.split(" AND ") if query else ():
        name, comparison, value = re.fullmatch(r"(\w+):(>=|>|)'?([^']+)'?", term).groups()
        match name, comparison:
            case "id", ">":
                rows = [each for each in rows if _number(each) > int(value)]
            case "product_ids", "":
                rows = [each for each in rows if str(_number(each["product"])) in value.split(",")]
            case "updated_at" | "processed_at", ">=":
                since = datetime.fromisoformat(value)
                rows = [each for each in rows if each[name.replace("_a", "A")] >= since]
            case _:
                raise AssertionError(f"Shopify would ignore {term}")
    return rows
