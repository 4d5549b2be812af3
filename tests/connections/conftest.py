import asyncio
from decimal import Decimal

import pytest

from enclave.connections import keys, server
from enclave.connections.keys import Keys
from enclave.importing.choices import Choices
from enclave.importing.session import Import
from enclave.ingest import writing
from enclave.inventory import BY_HAND, RestockLine, edit, movements, raise_orders, receiving, unsent
from enclave.runtime.syncing import Syncer, connecting
from enclave.store import Store
from tests.connections.fake_shopify import FakeShopify
from tests.connections.fake_woocommerce import FakeWooCommerce
from tests.support import new_store


class Owner:
    """Works on a store without a window, through the functions that its buttons call."""

    def __init__(self, path):
        self.store = Store(path if path.exists() else new_store(path))
        self._files = (path.with_name(f"{path.stem}{number}.csv") for number in range(99))

    def connect(self, platform, key=None, secret=None):
        given = Keys(key or platform.key, secret or platform.secret)
        new = asyncio.run(connecting.tested(platform.kind, platform.address, given))
        new.keep_keys()
        return self.do(connecting.add, new)

    def try_sync(self):
        return asyncio.run(Syncer(self.store).sync())[-1]

    def sync(self):
        outcome = self.try_sync()
        assert not outcome.is_failure, outcome.text
        return outcome

    def send(self, changes=None):
        changes = changes or self.waiting()
        return asyncio.run(Syncer(self.store).send(changes[0].platform, changes))

    def waiting(self):
        with self.store.read() as db:
            return unsent.every(db)

    def import_(self, text, **choices):
        (path := next(self._files)).write_text(text)
        with Import([path]) as job:
            plan = job.plan(Choices(**choices), self.store)
            writing.into_store(plan.comparison, self.store)
        return " ".join(note.text for note in plan.notes)

    def do(self, work, *arguments):
        with self.store.write() as db:
            return work(db, *arguments)

    def reprice(self, product_id, price):
        self.do(edit, "price", {product_id: Decimal(price)}, BY_HAND)

    def count(self, product_id, units, location=None):
        self.do(movements.count, product_id, Decimal(units), BY_HAND, location)

    def receive(self, product_id, units):
        (order,) = self.do(raise_orders, [RestockLine(product_id, Decimal(units))], BY_HAND)
        self.do(receiving.receive, {order.number: Decimal(units)}, BY_HAND)

    def rows(self, sql):
        with self.store.read() as db:
            return [tuple(float(cell) if isinstance(cell, Decimal) else cell for cell in row) for row in db.rows(sql)]

    def value(self, sql):
        return self.rows(sql)[0][0]

    def of(self, product_id, column="stock"):
        return self.value(f"SELECT {column} FROM products WHERE product_id = '{product_id}'")

    @property
    def revenue(self):
        return self.value("SELECT sum(revenue) FROM orders")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(server, "PAUSES", (0, 0))
    for name in ("ENCLAVE_KEY", "ENCLAVE_SECRET"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def owner_of(tmp_path):
    owners = []

    def open_store(name):
        owners.append(Owner(tmp_path / f"{name}.duckdb"))
        return owners[-1]

    yield open_store
    for owner in owners:
        owner.store.close()


@pytest.fixture
def owner(owner_of):
    return owner_of("shop")


def stocked(fake):
    with fake() as platform:
        platform.add_product("Mug & Saucer", "MUG", 10, stock=50, cost=4)
        platform.add_variants("Tee", [("S", "TEE-S", 20, 10), ("M", "TEE-M", 22, 5)])
        yield platform
    keys.forget(platform.address)


@pytest.fixture(params=[FakeWooCommerce, FakeShopify], ids=["WooCommerce", "Shopify"])
def platform(request):
    yield from stocked(request.param)


@pytest.fixture
def woo():
    yield from stocked(FakeWooCommerce)


@pytest.fixture
def shopify():
    yield from stocked(FakeShopify)
