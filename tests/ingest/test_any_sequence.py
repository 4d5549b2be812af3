"""Counts, receipts, imports and undo in any order, against a plain model of the same shop."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.ingest import history, sources
from enclave.inventory import BY_HAND, movements
from enclave.inventory.reverting import revert
from enclave.store import Store
from tests.importing.conftest import Importer
from tests.inventory.shops import order, receive
from tests.support import new_store

PRODUCTS, SOURCES, LOCATIONS = ("MUG", "CUP"), ("Web", "Till"), ("Shop", "Depot")
START = date(2025, 3, 1)
STEPS = 40


@dataclass(frozen=True)
class Sale:
    day: date
    product: str
    units: int
    status: str = "completed"


@dataclass(frozen=True)
class Event:
    product: str
    location: str
    day: date
    units: int
    is_count: bool


@dataclass
class Imported:
    """What an undo puts back."""

    sales: dict[tuple[str, int], Sale] = field(default_factory=dict)
    files: set[tuple[str, str]] = field(default_factory=set)


class Shop:
    def __init__(self, importer):
        self.importer, self.rng, self.today = importer, None, START + timedelta(3)
        self.imported, self.events, self.undoable = Imported(), [], []
        self.sells_from = dict.fromkeys(SOURCES, "Shop")
        self.exports, self.last_change = [], None
        self._import_counts([Event(product, place, START, 30, True) for product in PRODUCTS for place in LOCATIONS])
        for source in SOURCES:
            self._import_sales(source, {1: Sale(START, "MUG", 1)})
        self.undoable.clear()

    def stock(self, product, location):
        events = sorted((e for e in self.events if (e.product, e.location) == (product, location)), key=lambda e: e.day)
        newest = max(at for at, event in enumerate(events) if event.is_count)
        sold = sum(
            sale.units
            for (source, _), sale in self.imported.sales.items()
            if (sale.product, self.sells_from[source]) == (product, location)
            and sale.day > events[newest].day
            and sale.status != "cancelled"
        )
        return sum(event.units for event in events[newest:]) - sold

    def check(self):
        expected = {(product, place): self.stock(product, place) for product in PRODUCTS for place in LOCATIONS}
        rows = self.importer.rows
        assert {
            (p, at): units for p, at, units in rows("SELECT product_id, location, stock FROM stock_levels")
        } == expected
        totals = {product: sum(expected[product, place] for place in LOCATIONS) for product in PRODUCTS}
        assert dict(rows("SELECT product_id, stock FROM products")) == totals
        lines = rows("SELECT order_id, source, order_date, product_id, quantity, status FROM orders")
        assert {(source, int(key.split()[0])): Sale(*sale) for key, source, *sale in lines} == self.imported.sales
        assert len({key for key, *_ in lines}) == len(lines) == len(self.imported.sales)

    # The steps

    def sell(self):
        """An export of new orders, some of them credits, which overlaps the one before."""
        source = self.rng.choice(SOURCES)
        own = self._own(source)
        export = dict(list(own.items())[-self.rng.randint(1, 3) :])
        for number in range(max(own) + 1, max(own) + self.rng.randint(2, 4)):
            # A number stands for one order for good, also after an undo.
            fixed = Random(f"{source} {number}")
            day = START + timedelta(fixed.randint(0, 30))
            export[number] = Sale(day, fixed.choice(PRODUCTS), fixed.choice([-1, 1, 2, 3]))
        self._import_sales(source, export)

    def cancel(self):
        source = self.rng.choice(SOURCES)
        number, sale = self.rng.choice(list(self._own(source).items()))
        self._import_sales(source, {number: replace(sale, status="cancelled")})

    def repeat(self):
        self._import_sales(*self.rng.choice(self.exports), again=self.rng.random() < 0.5)

    def import_count(self):
        day = self.today - timedelta(self.rng.randint(0, 3))
        self._import_counts([Event(*self._shelf(), day, self.rng.randint(0, 50), True)])

    def undo(self):
        if self.undoable:
            self.imported, counts = self.undoable.pop()
            self.events = [event for event in self.events if not any(event is count for count in counts)]
            with self.importer.store.write() as db:
                history.undo(db, history.to_undo(db).import_id)

    def count(self):
        (product, place), units = self._shelf(), self.rng.randint(0, 50)
        self._by_hand(
            lambda db: movements.count(db, product, Decimal(units), BY_HAND, place), (product, place, units, True)
        )

    def receive(self):
        product, units = self.rng.choice(PRODUCTS), self.rng.randint(1, 24)
        self._by_hand(
            lambda db: receive(db, order(db, units, product).number, units),
            (product, "Shop", units, False),
        )

    def adjust(self):
        product, place = self._shelf()
        self._by_hand(
            lambda db: movements.adjust(db, product, Decimal(-1), Origin("You", "Broken"), place),
            (product, place, -1, False),
        )

    def move(self):
        product, (start, end) = self.rng.choice(PRODUCTS), self.rng.sample(LOCATIONS, 2)
        if self.stock(product, start) >= 2:
            self._by_hand(
                lambda db: movements.move(db, product, Decimal(2), BY_HAND, start, end),
                (product, start, -2, False),
                (product, end, 2, False),
            )

    def revert(self):
        """The last change made here, unless a count of the same day or later has come after it."""
        made, self.last_change = self.last_change or [], None
        later = self.events[[event is made[-1] for event in self.events].index(True) + 1 :] if made else []
        shelves = {(event.product, event.location) for event in made}
        if made and not any(e.is_count and e.day >= made[0].day and (e.product, e.location) in shelves for e in later):
            self.events = [event for event in self.events if not any(event is each for each in made)]
            with self.importer.store.write() as db:
                revert(db, db.value("SELECT max(change_id) FROM product_changes"), BY_HAND)

    def relocate(self):
        source, place = self.rng.choice(SOURCES), self.rng.choice(LOCATIONS)
        self.sells_from[source] = place
        with self.importer.store.write() as db:
            sources.locate(db, sources.find(sources.every(db), source).source_id, place)

    def wait(self):
        self.today += timedelta(self.rng.randint(1, 4))

    def _own(self, source):
        return dict(sorted((number, sale) for (of, number), sale in self.imported.sales.items() if of == source))

    def _shelf(self):
        return self.rng.choice(PRODUCTS), self.rng.choice(LOCATIONS)

    def _by_hand(self, change, *events):
        self.last_change = [
            Event(product, place, self.today, units, is_count) for product, place, units, is_count in events
        ]
        self.events += self.last_change
        with self.importer.store.write() as db:
            change(db)

    def _import_sales(self, source, export, again=False):
        self.exports.append((source, export))
        rows = [f"{n},{sale.day},{sale.product},{sale.units},10,{sale.status}" for n, sale in export.items()]
        if self._import("Order,Date,SKU,Qty,Price,Status", rows, [], source=source, again=again):
            self.imported.sales |= {(source, number): sale for number, sale in export.items()}

    def _import_counts(self, counts):
        rows = [f"{count.product},{count.location},{count.units},{count.day}" for count in counts]
        if self._import("SKU,Location,Stock,Counted on", rows, counts):
            self.events += counts

    def _import(self, header, rows, counts, source=None, again=False):
        """Whether the file is news to the shop."""
        text = "\n".join([header, *rows])
        self.importer(text, source=source, again=again)
        if (source, text) in self.imported.files and not again:
            return False
        self.undoable = [*self.undoable, (deepcopy(self.imported), counts)][-history.UNDOABLE :]
        self.imported.files.add((source, text))
        return True


@cache
def opening():
    """The model and the store's file after the first imports, which are the same for every seed."""
    with TemporaryDirectory() as folder:
        with Store(path := new_store(Path(folder) / "shop.duckdb")) as store:
            shop = Shop(Importer(store, path.parent))
        shop.importer = None
        return shop, path.read_bytes()


@pytest.fixture
def shop(tmp_path, monkeypatch):
    shop, content = deepcopy(opening())
    (path := tmp_path / "shop.duckdb").write_bytes(content)
    monkeypatch.setattr(clock, "today", lambda: shop.today)
    with Store(path) as store:
        shop.importer = Importer(store, tmp_path)
        yield shop


@pytest.mark.parametrize("seed", range(4))
def test_stock_follows_the_model_and_no_source_loses_an_order(shop, seed):
    shop.rng = rng = Random(seed)
    steps = [shop.sell, shop.sell, shop.cancel, shop.repeat, shop.import_count, shop.undo, shop.undo, shop.wait]
    steps += [shop.count, shop.receive, shop.adjust, shop.move, shop.revert, shop.relocate]
    for step in rng.choices(steps, k=STEPS):
        step()
        shop.check()
