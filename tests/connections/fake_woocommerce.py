"""Plays WooCommerce's REST API with its quirks, as version 10.9.1 shows them."""

import base64
import csv
import hmac
import html
import io
import json
import re
from datetime import UTC, datetime
from urllib.parse import quote, unquote

from tests.connections.loopback import ZONE, Answer, Loopback, cents

TAX = 0.0825
_UNLISTED = ("trash", "checkout-draft", "archived-by-plugin")


def error(status, code, message):
    return Answer({"code": code, "message": message, "data": {"status": status}}, status)


class FakeWooCommerce(Loopback):
    kind, name, key, secret = "woocommerce", "WooCommerce", "ck_4f1c9e7a55", "cs_b83d20c6e1"
    # What the requests for orders, prices and stock hold.
    ORDERS, PRICES, STOCK = "line_items%2Crefunds", 'regular_price":', "inventory_delta"

    def __init__(self):
        super().__init__()
        self.orders, self.refunds, self.products, self.variations = {}, {}, {}, {}
        self.can_write = self.is_https = self.has_permalinks = self.lists_all_children = True
        self.strips_header = False
        self.currency = "USD"

    # The shop's life

    def add_product(self, name, sku, price, stock=None, cost=None, **more):
        product = self._item(name, sku, price, stock, cost) | {"type": "simple", "parent_id": 0, "variations": []}
        product |= {"categories": [{"id": 15, "name": "Mugs &amp; Cups", "slug": "mugs"}], "attributes": []} | more
        self.products[product["id"]] = self._touch(product)
        return product

    def add_variants(self, name, variants, sku="", stock=None):
        """Each variant is its size, SKU, price and stock."""
        parent = self.add_product(name, sku, None, stock, type="variable")
        for size, own_sku, price, own_stock in variants:
            variation = self._item(size, own_sku or sku, price, own_stock, None)
            variation |= {
                "type": "variation",
                "parent_id": parent["id"],
                "attributes": [{"name": "Size", "option": size}],
            }
            if own_stock is None and stock is not None:
                variation |= {"manage_stock": "parent", "stock_quantity": stock}
            self.variations[variation["id"]] = self._touch(variation)
            parent["variations"].append(variation["id"])
        return parent

    def find(self, sku):
        """By SKU, or by a variation's size."""
        return next(
            each for each in (*self.products.values(), *self.variations.values()) if sku in (each["sku"], each["name"])
        )

    def price(self, sku):
        return float(self.find(sku)["regular_price"])

    def stock(self, sku):
        return self.find(sku)["stock_quantity"]

    def set_price(self, sku, price):
        self._touch(self.find(sku))["regular_price"] = str(price)

    def set_stock(self, sku, units):
        self._touch(self.find(sku)).update(stock_quantity=units, manage_stock=units is not None)

    def delete_product(self, sku):
        item = self.find(sku)
        if parent := self.products.get(item["parent_id"]):
            self._touch(parent)["variations"].remove(item["id"])
        del (self.variations if parent else self.products)[item["id"]]
        for line in (line for order in self.orders.values() for line in order["line_items"] if line["sku"] == sku):
            line.update(product_id=0, variation_id=0, sku=None)

    def sell(self, units, discount=0, email="ada@example.com", at=None, status="completed", **more):
        """`units` is by SKU, and `discount` a fraction off the whole order."""
        key, moment = next(self.ids), at or self.now
        place = {
            "first_name": "Ada" if email else "",
            "last_name": "Example" if email else "",
            "company": "",
            "city": "Austin",
        }
        place |= {
            "address_1": "1 Test St",
            "address_2": "",
            "state": "TX",
            "postcode": "73301",
            "country": "US",
            "phone": "",
        }
        self.orders[key] = self._touch(
            {
                "id": key,
                "number": str(key),
                "status": status,
                "currency": self.currency,
                "customer_id": 0,
                "date_paid": None,
            }
            | {
                "date_created": _local(moment),
                "billing": place | {"email": email or ""},
                "shipping": place,
                "refunds": [],
            }
            | {"line_items": [self._line(sku, count, discount) for sku, count in units.items()]}
            | more
        )
        return self.orders[key]

    def refund(self, order, units=None, money=0):
        lines = []
        for sku, count in (units or {}).items():
            sale = next(each for each in order["line_items"] if each["sku"] == sku)
            total = float(sale["total"]) / sale["quantity"] * count
            back = {
                "quantity": -count,
                "total": cents(-total),
                "subtotal": cents(-total),
                "total_tax": cents(-total * TAX),
            }
            lines.append(
                sale
                | back
                | {"id": next(self.ids), "meta_data": [{"key": "_refunded_item_id", "value": str(sale["id"])}]}
            )
        amount = money - sum(float(each["total"]) + float(each["total_tax"]) for each in lines)
        refund = {"id": next(self.ids), "parent_id": order["id"], "amount": cents(amount), "line_items": lines}
        self.refunds[refund["id"]] = refund | {"shipping_lines": [], "fee_lines": []}
        self._touch(order)["refunds"].append({"id": refund["id"], "reason": "", "total": cents(-amount)})

    def refund_wholly(self, order):
        self.refund(order, money=sum(float(each["total"]) * (1 + TAX) for each in order["line_items"]))
        order["status"] = "refunded"

    def delete_refund(self, order):
        """It leaves the order's date as it is."""
        del self.refunds[order["refunds"].pop()["id"]]

    def edit(self, order, remove=None, add=None):
        kept = [each for each in order["line_items"] if each["sku"] != remove]
        self._touch(order)["line_items"] = kept + [self._line(sku, count, 0) for sku, count in (add or {}).items()]

    def cancel(self, order):
        self._touch(order)["status"] = "cancelled"

    def delete_order(self, order):
        del self.orders[order["id"]]

    def export(self):
        """As the Advanced Order Export plugin writes it."""
        rows = [
            {
                "Order Number": order["number"],
                "Order Status": order["status"].title(),
                "Order Date": order["date_created"],
            }
            | {
                "Email (Billing)": order["billing"]["email"],
                "State Code (Shipping)": "TX",
                "Country Code (Shipping)": "US",
            }
            | {
                "Order Refund Amount": cents(-sum(float(each["total"]) for each in order["refunds"])),
                "SKU": line["sku"],
            }
            | {"Item Name": html.unescape(line["name"]), "Quantity": line["quantity"], "Item Cost": line["price"]}
            for order in self.orders.values()
            for line in order["line_items"]
        ]
        writer = csv.DictWriter(text := io.StringIO(), rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def _item(self, name, sku, price, stock, cost):
        costs = {"values": [{"defined_value": cost, "effective_value": cost or 0}], "total_value": cost or 0}
        return (
            {
                "id": next(self.ids),
                "name": html.escape(name),
                "sku": sku,
                "regular_price": str(price or ""),
                "sale_price": "",
            }
            | {"manage_stock": stock is not None, "stock_quantity": stock, "low_stock_amount": None, "meta_data": []}
            | {"cost_of_goods_sold": costs}
        )

    def _line(self, sku, count, discount):
        item = self.find(sku)
        parent, subtotal = (
            self.products.get(item["parent_id"]),
            float(item["sale_price"] or item["regular_price"]) * count,
        )
        if item["manage_stock"]:
            self._touch(parent if item["manage_stock"] == "parent" else item)["stock_quantity"] -= count
        total = round(subtotal * (1 - discount), 2)
        return (
            {
                "id": next(self.ids),
                "name": f"{parent['name']} - {item['name']}" if parent else item["name"],
                "sku": item["sku"],
            }
            | {"product_id": (parent or item)["id"], "variation_id": item["id"] if parent else 0, "quantity": count}
            | {
                "subtotal": cents(subtotal),
                "total": cents(total),
                "total_tax": cents(total * TAX),
                "price": total / count,
            }
            | {"taxes": [{"id": 1, "total": cents(total * TAX), "subtotal": cents(subtotal * TAX)}], "tax_class": ""}
            | {"meta_data": [{"id": 1, "key": "_reduced_stock", "value": str(count)}], "image": {"id": "", "src": ""}}
            | {"cost_of_goods_sold": {"value": item["cost_of_goods_sold"]["total_value"] * count}}
        )

    def _touch(self, record):
        for each in filter(None, (record, self.products.get(record.get("parent_id")))):
            each["date_modified_gmt"] = f"{self.now:%Y-%m-%dT%H:%M:%S}"
        return record

    # The API

    def answer(self, request):
        if not self.has_permalinks:
            return Answer(b"", 301, {"Location": f"{self.address}{request.path}/"})
        if request.path == "/wp-json/":
            return Answer({"name": "Ada&#039;s Shop", "gmt_offset": ZONE.utcoffset(self.now).total_seconds() / 3600})
        if refusal := self._refusal(request):
            return refusal
        match request.method, request.path.removeprefix("/wp-json/wc/v3/").split("/"):
            case "GET", ["data", "currencies", "current"]:
                return Answer({"code": self.currency})
            case "GET", ["orders" | "products" as name]:
                return self._list(
                    request, [each for each in getattr(self, name).values() if each.get("status") not in _UNLISTED]
                )
            case "GET", ["refunds" | "variations" as name] if self.lists_all_children:
                return self._list(request, list(getattr(self, name).values()))
            case "GET", [_, parent, "refunds" | "variations" as name]:
                return self._list(
                    request, [each for each in getattr(self, name).values() if each["parent_id"] == int(parent)]
                )
            case "GET", ["orders", key]:
                order = self.orders.get(int(key))
                return Answer(order) if order else error(404, "woocommerce_rest_shop_order_invalid_id", "Invalid ID.")
            case "POST", ["products", *path]:
                return self._write(
                    self.variations if "variations" in path else self.products, path[-1], json.loads(request.body)
                )
        return error(404, "rest_no_route", "No route was found matching the URL and request method.")

    def _refusal(self, request):
        assert self.secret not in request.url, "the Link header would echo it"
        header = "" if self.strips_header else request.headers.get("Authorization", "")
        oauth = {name: unquote(value) for name, value in re.findall(r'(oauth_\w+)="([^"]*)"', header)} | request.query
        refused = None
        if (
            header.startswith("Basic")
            and self.is_https
            and (given := base64.b64decode(header[6:]).decode()).startswith(f"{self.key}:")
        ):
            refused = given != f"{self.key}:{self.secret}" and f"Consumer secret is invalid: {given}"
        elif "oauth_signature" not in oauth:
            return error(401, "woocommerce_rest_cannot_view", "Sorry, you cannot list resources.")
        elif oauth["oauth_consumer_key"] != self.key:
            refused = "Consumer key is invalid."
        elif oauth.pop("oauth_signature") != self._signature(request, oauth):
            refused = "Invalid signature - provided signature does not match."
        if request.method != "GET" and not self.can_write:
            refused = "The API key provided does not have write permissions."
        return refused and error(401, "woocommerce_rest_authentication_error", refused)

    def _signature(self, request, params):
        pairs = (quote(f"{quote(name, '')}={quote(params[name], '')}", "") for name in sorted(params))
        text = f"{request.method}&{quote(self.address + request.path, '')}&{'%26'.join(pairs)}"
        return base64.b64encode(hmac.digest(f"{self.secret}&".encode(), text.encode(), "sha256")).decode()

    def _list(self, request, rows):
        query = request.query
        if not 1 <= (size := int(query.get("per_page", 10))) <= 100:
            return error(400, "rest_invalid_param", "Invalid parameter(s): per_page")
        if since := query.get("modified_after"):
            zone = UTC if query.get("dates_are_gmt") and not since.endswith("Z") else ZONE
            since = f"{datetime.fromisoformat(since[:19]).replace(tzinfo=zone).astimezone(UTC):%Y-%m-%dT%H:%M:%S}"
            rows = [each for each in rows if each["date_modified_gmt"] > since]
        for name, field in (("include", "id"), ("parent", "parent_id")):
            if wanted := {int(each) for each in query.get(name, "").split(",") if each}:
                rows = [each for each in rows if each[field] in wanted]
        if query.get("orderby") != "id":  # tied dates come in another order each time
            rows = sorted(rows, key=lambda each: (each["date_modified_gmt"], hash((each["id"], len(self.requests)))))
        start = int(query.get("offset", 0))
        page = (rows if query.get("order") == "asc" else rows[::-1])[start : start + size]
        fields = query["_fields"].split(",")
        shown = [{name: each[name] for name in fields if name in each} for each in page]
        return Answer(shown, headers={"X-WP-Total": len(rows) if page else 0})

    def _write(self, items, key, body):
        if key != "batch":
            saved = self._update(items, body | {"id": int(key)})
            return Answer(saved["error"], 400) if "error" in saved else Answer(saved)
        if len(body["update"]) > 100:
            return error(413, "woocommerce_rest_request_entity_too_large", "Unable to accept more than 100 items.")
        return Answer({"update": [self._update(items, each) for each in body["update"]]})

    def _update(self, items, change):
        if not (item := items.get(change["id"])):
            return {"id": change["id"], "error": error(400, "woocommerce_rest_product_invalid_id", "Invalid ID.").body}
        assert isinstance(change.get("regular_price", ""), str)
        assert isinstance(change.get("inventory_delta", 0), int)
        if "regular_price" in change and item["type"] != "variable":
            item["regular_price"] = re.sub(r"[^\d.-]", "", change["regular_price"])
            if item["sale_price"] and float(item["sale_price"]) >= float(item["regular_price"]):
                item["sale_price"] = ""
        if item["manage_stock"] is True:
            item["stock_quantity"] += change.get("inventory_delta", 0)
        item["meta_data"] = change.get("meta_data", item["meta_data"])
        return self._touch(item)


def _local(moment):
    return f"{moment.astimezone(ZONE):%Y-%m-%dT%H:%M:%S}"
