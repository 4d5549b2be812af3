"""The two changes that an agent can propose: restock orders and new prices."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.approvals.changes import Approved, Effect, Line, Origin, Preview
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, exact_money, number
from enclave.inventory import edits, plan, purchase_orders, restock, wording
from enclave.inventory.restock import RestockLine, RestockOrder
from enclave.inventory.stock import Position, positions
from enclave.store import Profile, Reader, Writer

# What the purchasing rules have against these quantities of these products.
Objections = Callable[[Reader, Mapping[str, Decimal]], Sequence[str]]

# More orders than this are told briefly, so that the reply has room for them all.
_TOLD_IN_FULL = 30


@dataclass(frozen=True)
class Restock:
    quantities: Mapping[str, Decimal]
    reason: str
    objections: Objections | None = None

    def preview(self, db: Reader) -> Preview:
        products = _require(db, self.quantities)
        earlier = restock.open_orders_of(db, self.quantities)
        lines = tuple(_restock_line(p, self.quantities[p.product_id], earlier.get(p.product_id, ())) for p in products)
        suppliers = sorted({product.supplier for product in products if product.supplier})
        facts = (("Suppliers" if len(suppliers) > 1 else "Supplier", ", ".join(suppliers)),) if suppliers else ()
        warnings = tuple(self.objections(db, self.quantities)) if self.objections else ()
        warnings += tuple(_under_minimums(db, products, self.quantities))
        return Preview(f"Restock {_subject(products)}", "restock", (_shown(lines), warnings), lines, facts, warnings)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        lines = [RestockLine(key, approved[key]) for key in self.quantities if key in approved]
        orders = restock.raise_orders(db, lines, origin)
        costs = [order.cost for order in orders if order.cost is not None]
        return {
            "count": len(orders),
            "orders": [_raised(order, in_full=len(orders) <= _TOLD_IN_FULL) for order in orders],
            "purchase_orders": purchase_orders.holding(orders),
            "total_cost": sum(costs) if len(costs) == len(orders) else None,
            **_departures(_require(db, self.quantities), self.quantities, approved),
        }


@dataclass(frozen=True)
class Repricing:
    prices: Mapping[str, Decimal]
    reason: str

    def preview(self, db: Reader) -> Preview:
        products = _require(db, self.prices)
        if all(product.public_price == self.prices[product.product_id] for product in products):
            raise EnclaveError("Those are the current prices, so there is nothing to change.")
        currency = db.load(Profile).currency
        lines = tuple(_price_line(product, self.prices[product.product_id], currency) for product in products)
        title = f"Change the {'prices' if len(lines) > 1 else 'price'} of {_subject(products)}"
        return Preview(title, "price", _shown(lines), lines)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        products = {product.product_id: product for product in _require(db, self.prices)}
        facts = edits.edit(db, "price", {key: approved[key] for key in self.prices if key in approved}, origin)
        changed = [(products[fact.product_id], fact.after) for fact in facts]
        return {
            "prices": [{"product_id": p.public_id, "before": p.public_price, "price": price} for p, price in changed],
            **_departures(products.values(), self.prices, approved),
        }


def _restock_line(product: Position, quantity: Decimal, earlier: Sequence[RestockOrder]) -> Line:
    def effect(value: Decimal) -> Effect:
        after = f"{number(product.on_order + value)} on order"
        if broken := wording.broken_terms(product, value):
            after += f" ({broken})"
        cost = None if product.cost is None else value * product.cost
        return Effect(after, cost, wording.restock_warnings(product, value, earlier))

    stock = "Not counted" if product.stock is None else f"{number(product.stock)} in stock"
    before = f"{stock}, {number(product.on_order)} on order"
    return Line(product.product_id, product.name, before, quantity, effect, wording.evidence(product), product.supplier)


def _under_minimums(db: Reader, products: Sequence[Position], quantities: Mapping[str, Decimal]) -> Iterator[str]:
    currency = db.load(Profile).currency
    for order in plan.by_supplier(db, products):
        if order.supplier and (short := order.short_of_minimum(quantities)):
            yield f"As proposed, this is {wording.under_minimum(order.supplier, short, currency)}"


def _price_line(product: Position, price: Decimal, currency: str | None) -> Line:
    def effect(value: Decimal) -> Effect:
        notes = []
        if product.price:
            notes.append(f"{value / product.price - 1:+z.1%}")
        if (margin := product.margin_at(value)) is not None:
            notes.append(f"{formats.percent(margin, 0)} margin")
        after = exact_money(value, currency) + (f" ({', '.join(notes)})" if notes else "")
        return Effect(after, warnings=wording.price_warnings(product, value, currency))

    before, evidence = exact_money(product.price, currency), wording.evidence(product)
    return Line(product.product_id, product.name, before, price, effect, evidence, product.supplier, product.price)


def _require(db: Reader, product_ids: Mapping[str, Decimal]) -> list[Position]:
    found = positions(db, product_ids)
    if missing := product_ids.keys() - found.keys():
        raise EnclaveError(f"There is no product {min(missing)}.", "not_found")
    return [found[key] for key in product_ids]


def _subject(products: Sequence[Position]) -> str:
    return products[0].name if len(products) == 1 else counted(len(products), "product")


def _shown(lines: Sequence[Line]) -> object:
    """The dialog's own words, so that a proposal goes stale exactly when they would differ."""
    return [
        (line.key, line.label, line.before, line.evidence, line.supplier, line.effect(line.value)) for line in lines
    ]


def _raised(order: RestockOrder, *, in_full: bool) -> dict[str, object]:
    more = {"status": order.status, "due": order.due_on} if in_full else {}
    return {"id": order.id, "product_id": order.public_id, "quantity": order.quantity, **more}


def _departures(products: Iterable[Position], proposed: Mapping[str, Decimal], approved: Approved) -> dict[str, object]:
    """Where the operator did otherwise than was proposed."""
    public = {product.product_id: product.public_id for product in products}
    departures = {
        "edited": [
            {"product_id": public[key], "proposed": value, "approved": approved[key]}
            for key, value in proposed.items()
            if approved.get(key, value) != value
        ],
        "left_out": [public[key] for key in proposed if key not in approved],
    }
    return {name: lines for name, lines in departures.items() if lines}
