"""A Shopify shop's records, and what happens in it. shopify_api.py serves them."""

import csv
import io
from collections import Counter

from tests.connections.loopback import ZONE, cents
from tests.connections.shopify_api import ShopifyApi

TAX, SHIPPING = 0.0825, 5


def money(amount):
    """The buyer paid in another currency."""
    return {"shopMoney": {"amount": cents(amount)}, "presentmentMoney": {"amount": cents(amount * 150)}}


def amount_of(bag):
    return float(bag["shopMoney"]["amount"])


class FakeShopify(ShopifyApi):
    kind, name = "shopify", "Shopify"
    # What the requests for orders, prices and stock hold.
    ORDERS, PRICES, STOCK = "query Orders(", "mutation SetPrices", "@idempotent"

    def __init__(self):
        super().__init__()
        self.add_location("Shop floor")

    def add_location(self, name):
        self.locations.append(self._record("Location", name=name))
        return self.locations[-1]

    def add_product(self, name, sku, price, stock=None, cost=None, **more):
        return self.add_variants(name, [("Default Title", sku, price, stock)], cost, **more)

    def add_variants(self, name, variants, cost=None, **more):
        """Each variant is its size, SKU, price and stock."""
        product = self._record("Product", title=name, handle=name.lower(), vendor="Fairholt", productType="Mugs & Cups")
        product |= {"status": "ACTIVE", "isGiftCard": False, "options": [{"linkedMetafield": None}]} | more
        self.products.append(product)
        for position, (size, sku, price, stock) in enumerate(variants, 1):
            item = self._record("InventoryItem", tracked=stock is not None, unitCost=cost and {"amount": str(cost)})
            chosen = [{"name": "Title" if size == "Default Title" else "Size", "value": size}]
            variant = self._record("ProductVariant", title=size, sku=sku, price=cents(price), position=position)
            variant |= {"selectedOptions": chosen, "product": product, "inventoryItem": item}
            item |= {"variants": [variant], "inventoryLevels": []}
            self.variants.append(variant)
            self._level(variant, self.locations[0])["available"] = stock or 0
        return product

    def find(self, sku):
        return next(each for each in self.variants if sku in (each["sku"], each["title"]))

    def price(self, sku):
        return float(self.find(sku)["price"])

    def stock(self, sku, location=None):
        return self._level(self.find(sku), location or self.locations[0])["available"]

    def set_price(self, sku, price):
        self.touch(self.find(sku))["price"] = cents(price)

    def set_stock(self, sku, units, location=None):
        """It changes the date of the level alone."""
        variant = self.find(sku)
        if variant["inventoryItem"]["tracked"] != (units is not None):
            self.touch(variant["inventoryItem"])["tracked"] = units is not None
        self.touch(self._level(variant, location or self.locations[0]))["available"] = units or 0

    def delete_product(self, sku):
        variant = self.find(sku)
        self.variants[:] = [each for each in self.variants if each is not variant]
        product = self.touch(variant["product"])
        if not any(each["product"] is product for each in self.variants):
            self.products.remove(product)
        for line in (line for order in self.orders for line in order["lineItems"] if line["variant"] is variant):
            line["variant"] = None

    def sell(self, units, discount=0, email="ada@example.com", at=None, **more):
        """`units` is by SKU, and `discount` a fraction off the whole order."""
        address = {"name": email and "Ada Example", "address1": "1 Test St", "phone": None}
        address |= {"countryCodeV2": "US", "provinceCode": "TX"}
        lines = [self._line(sku, count, discount) for sku, count in units.items()]
        order = self._record(
            "Order", name=f"#{next(self.numbers)}", processedAt=at or self.now, cancelledAt=None, test=False
        )
        order |= {
            "taxesIncluded": False,
            "sourceName": "web",
            "displayFinancialStatus": "PAID",
            "currencyCode": self.currency,
        }
        order |= {"email": email, "phone": None, "customer": email and {"id": f"gid://shopify/Customer/{len(email)}"}}
        order |= {"billingAddress": address, "shippingAddress": address, "lineItems": lines, "refunds": []}
        self.orders.append(order | {"totalTaxSet": money(sum(map(_value, lines)) * TAX)} | more)
        return self.orders[-1]

    def refund(self, order, units=None, money_alone=0, shipping=0, is_paid=True):
        lines = []
        for sku, count in (units or {}).items():
            sale = next(each for each in order["lineItems"] if each["sku"] == sku)
            sale["currentQuantity"] -= count
            value = _value(sale) / sale["quantity"] * count
            lines.append(
                {"quantity": count, "lineItem": sale, "subtotalSet": money(value), "totalTaxSet": money(value * TAX)}
            )
        taxes = sum(amount_of(each["totalTaxSet"]) for each in lines) * (not order["taxesIncluded"])
        total = sum(amount_of(each["subtotalSet"]) for each in lines) + taxes + money_alone + shipping
        postage = [{"subtotalAmountSet": money(shipping), "taxAmountSet": money(0)}] * bool(shipping)
        refund = self._record(
            "Refund", totalRefundedSet=money(total * is_paid), refundLineItems=lines, refundShippingLines=postage
        )
        self.touch(order)["refunds"].append(refund)
        order["displayFinancialStatus"] = "PARTIALLY_REFUNDED" if is_paid else order["displayFinancialStatus"]

    def refund_wholly(self, order):
        self.refund(order, Counter({each["sku"]: each["quantity"] for each in order["lineItems"]}), shipping=SHIPPING)
        order["displayFinancialStatus"] = "REFUNDED"

    def edit(self, order, remove=None, add=None):
        for line in (each for each in order["lineItems"] if each["sku"] == remove):
            self.refund(order, {remove: line["quantity"]}, is_paid=False)
        self.touch(order)["lineItems"] += [self._line(sku, count, 0) for sku, count in (add or {}).items()]

    def cancel(self, order):
        self.touch(order)["cancelledAt"] = self.now

    def delete_order(self, order):
        self.orders[:] = [each for each in self.orders if each is not order]

    def export(self):
        """As Shopify writes it: what holds for the whole order stands on its first row."""
        rows = []
        for order in self.orders:
            lines, tax = order["lineItems"], amount_of(order["totalTaxSet"])
            subtotal = sum(map(_value, lines))
            head = {
                "Financial Status": order["displayFinancialStatus"].lower(),
                "Currency": self.currency,
                "Source": "web",
            }
            head |= {"Subtotal": cents(subtotal), "Shipping": SHIPPING, "Taxes": cents(tax)}
            head |= {"Total": cents(subtotal + SHIPPING + tax * (not order["taxesIncluded"]))}
            head |= {
                "Discount Amount": cents(sum(map(_discount, lines))),
                "Shipping Country": "US",
                "Shipping Province": "TX",
            }
            head |= {"Refunded Amount": cents(sum(amount_of(each["totalRefundedSet"]) for each in order["refunds"]))}
            head |= {"Cancelled at": order["cancelledAt"] and _local(order["cancelledAt"])}
            rows += [
                {"Name": order["name"], "Email": order["email"], "Created at": _local(order["processedAt"])}
                | {"Lineitem quantity": line["quantity"], "Lineitem name": line["name"], "Lineitem sku": line["sku"]}
                | {"Lineitem price": amount_of(line["originalUnitPriceSet"]), "Vendor": line["vendor"]}
                | (head if line is lines[0] else {})
                for line in lines
            ]
        writer = csv.DictWriter(text := io.StringIO(), rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def _record(self, kind, **fields):
        return self.touch({"id": f"gid://shopify/{kind}/{next(self.ids)}", **fields})

    def _level(self, variant, location):
        levels = variant["inventoryItem"]["inventoryLevels"]
        if not (level := next((each for each in levels if each["location"] is location), None)):
            levels.append(
                level := self._record("InventoryLevel", location=location, item=variant["inventoryItem"], available=0)
            )
        return level

    def _line(self, sku, count, discount):
        variant = self.find(sku)
        product, price = variant["product"], float(variant["price"])
        self.touch(self._level(variant, self.locations[0]))["available"] -= count
        name = product["title"] if variant["title"] == "Default Title" else f"{product['title']} - {variant['title']}"
        line = self._record(
            "LineItem", sku=variant["sku"], name=name, vendor=product["vendor"], quantity=count, variant=variant
        )
        allocations = [{"allocatedAmountSet": money(price * count * discount)}] * bool(discount)
        line |= {"currentQuantity": count, "isGiftCard": product["isGiftCard"], "discountAllocations": allocations}
        return line | {"originalUnitPriceSet": money(price)}


def _discount(line):
    return sum(amount_of(each["allocatedAmountSet"]) for each in line["discountAllocations"])


def _value(line):
    return amount_of(line["originalUnitPriceSet"]) * line["quantity"] - _discount(line)


def _local(moment):
    return f"{moment.astimezone(ZONE):%Y-%m-%d %H:%M:%S %z}"
