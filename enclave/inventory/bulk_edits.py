"""One edit of many products at once."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from enclave.approvals.changes import Origin
from enclave.base.errors import EnclaveError
from enclave.base.formats import CENT
from enclave.inventory import catalogue, edits
from enclave.inventory.amounts import FIGURES, FINEST
from enclave.store import Reader, Writer
from enclave.store.bulk import ONE_OF, as_json

_PERCENT = re.compile(r"([-+−]?)\s*([0-9]{1,4}(?:\.[0-9]{1,2})?)\s*%?")


@dataclass(frozen=True)
class Rounding:
    """Rounds to the nearest price that is `less` below a multiple of `step`. A step of 1 less 0.01 gives 4.99."""

    step: Decimal
    less: Decimal = Decimal(0)

    def apply(self, before: Decimal, exact: Decimal) -> Decimal:
        """Rounding never turns a rise into a cut, or a cut into a rise."""
        steps = ((exact + self.less) / self.step).quantize(Decimal(1), ROUND_HALF_UP)
        rounded = steps * self.step - self.less
        return before if rounded < CENT or (rounded - before) * (exact - before) < 0 else rounded


ROUNDINGS = {
    "To the cent": Rounding(CENT),
    "To 0.10": Rounding(Decimal("0.1")),
    "To 0.50": Rounding(Decimal("0.5")),
    "To end in .95": Rounding(Decimal(1), Decimal("0.05")),
    "To end in .99": Rounding(Decimal(1), CENT),
    "To a whole number": Rounding(Decimal(1)),
    "To 10": Rounding(Decimal(10)),
}


@dataclass(frozen=True)
class BulkEdit:
    """A field that is None is not changed."""

    price_percent: Decimal | None = None
    rounding: Rounding = Rounding(CENT)
    cost: Decimal | None = None
    cost_percent: Decimal | None = None
    lead_time_days: Decimal | None = None
    supplier: str | None = None


@dataclass(frozen=True)
class Edited:
    product_id: str
    name: str
    price: Decimal | None
    unit_cost: Decimal | None
    new_price: Decimal | None
    new_cost: Decimal | None


def parse_percent(typed: str) -> Decimal | None:
    """None for an empty field."""
    if not typed.strip():
        return None
    found = _PERCENT.fullmatch(typed.strip())
    if not found or (found[1] in ("-", "−") and Decimal(found[2]) >= 100):
        raise EnclaveError("Write a change like 5% for a rise or -10% for a cut, of less than 100%.")
    return Decimal(found[2]) * (-1 if found[1] in ("-", "−") else 1)


def preview(db: Reader, product_ids: Collection[str], edit: BulkEdit) -> list[Edited]:
    """A percentage leaves a product without a price or a cost as it is."""
    query = f"SELECT product_id, name, price, unit_cost FROM product_records WHERE product_id {ONE_OF} ORDER BY name, 1"
    return [
        Edited(key, name, price, cost, _new_price(price, edit), _new_cost(cost, edit))
        for key, name, price, cost in db.rows(query, [as_json(product_ids)])
    ]


def apply(db: Writer, product_ids: Collection[str], edit: BulkEdit, origin: Origin) -> int:
    """Gives the number of products that changed."""
    edited = preview(db, product_ids, edit)
    prices: Mapping[str, Decimal | None] = {e.product_id: e.new_price for e in edited if e.new_price != e.price}
    facts = edits.edit(db, "price", prices, origin)
    facts += edits.edit(
        db, "unit_cost", {e.product_id: e.new_cost for e in edited if e.new_cost != e.unit_cost}, origin
    )
    if edit.lead_time_days is not None:
        facts += edits.edit(db, "lead_time_days", dict.fromkeys(product_ids, edit.lead_time_days), origin)
    if edit.supplier is not None:
        facts += catalogue.set_supplier(db, product_ids, edit.supplier, origin)
    return len({fact.product_id for fact in facts})


def _new_price(price: Decimal | None, edit: BulkEdit) -> Decimal | None:
    if price is None or price <= 0 or edit.price_percent is None:
        return price
    return edit.rounding.apply(price, price * (1 + edit.price_percent / 100))


def _new_cost(cost: Decimal | None, edit: BulkEdit) -> Decimal | None:
    if edit.cost is not None:
        return FIGURES["unit_cost"].checked(edit.cost, "a product")
    if cost is None or edit.cost_percent is None:
        return cost
    return (cost * (1 + edit.cost_percent / 100)).quantize(FINEST if cost % CENT else CENT, ROUND_HALF_UP)
