"""Serves a shop with two years of orders for scripts/sync_benchmark.py, until its input is closed."""

import random
import sys

from tests.connections.fake_shopify import FakeShopify
from tests.connections.fake_woocommerce import FakeWooCommerce


def main(kind, count):
    chance = random.Random(1)
    with (FakeShopify if kind == "shopify" else FakeWooCommerce)() as shop:
        shop.most_cost = shop.bucket = 10**9  # Shopify's limits would hide all that Enclave does
        skus = [f"SKU-{number}" for number in range(300)]
        for sku in skus:
            shop.add_product(f"Product {sku}", sku, chance.randint(3, 80), stock=9000, cost=2)
        shop.wait(days=-731)
        for _ in range(count):
            shop.wait(days=730 / count)
            units = {sku: chance.randint(1, 3) for sku in chance.sample(skus, chance.randint(1, 4))}
            order = shop.sell(units, chance.choice([0, 0, 0.1]), f"c{chance.randrange(count // 3)}@example.com")
            if chance.random() < 0.03:
                shop.refund(order, {next(iter(units)): 1})
        shop.wait(days=1)
        print(shop.address, shop.key, shop.secret, flush=True)
        for _ in sys.stdin:
            print(len(shop.requests), flush=True)
            shop.requests.clear()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
