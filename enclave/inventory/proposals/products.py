"""A proposal of changes to products: a line for each detail."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from enclave.approvals.changes import Approved, Draft, Effect, Line, Origin
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import catalogue, edits, not_goods, suppliers
from enclave.inventory.amounts import FIGURES, as_figure
from enclave.inventory.history import Figure
from enclave.inventory.proposals.shared import named, operator_edits, require
from enclave.inventory.stock import Position
from enclave.store import Profile, Reader, Writer
from enclave.store.bulk import ONE_OF, as_json

# The labels for each flag when it is false, and when it is true.
_FLAGS = {"archived": ("In use", "Archived"), "is_goods": ("Not goods", "Goods")}


@dataclass(frozen=True)
class _Detail:
    product: Position
    name: str
    before: Any
    after: Any

    @property
    def figure(self) -> Figure | None:
        return as_figure(self.name)

    @property
    def key(self) -> str:
        return f"{self.product.product_id} {self.name}" + f" {self.after}" * (not self.figure)


def updating(db: Reader, wanted: Mapping[str, Mapping[str, object]]) -> Draft:
    """`wanted` has each product's new details, by the names of their columns."""
    products, currency = require(db, wanted), db.load(Profile).currency
    query = f"""
        SELECT * REPLACE (archived IS TRUE AS archived, is_goods IS NOT FALSE AS is_goods)
        FROM product_records WHERE product_id {ONE_OF}
    """
    rows: list[dict[str, Any]] = db.records(dict, query, [as_json(wanted)])
    now = {row["product_id"]: row for row in rows}
    details = [
        _Detail(product, name, now[product.product_id][name], _checked(db, product, name, value))
        for product in products
        for name, value in wanted[product.product_id].items()
    ]
    if not (details := [each for each in details if each.after != each.before]):
        raise EnclaveError("The products have those details already, so there is nothing to change.")
    lines = [_figure_line(each, each.figure, currency) if each.figure else _other_line(db, each) for each in details]

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        done: dict[str, dict[str, object]] = {}
        for detail in (each for each in details if each.key in approved):
            value, public_id = approved[detail.key] if detail.figure else detail.after, detail.product.public_id
            _write(db, detail, value, origin)
            done.setdefault(public_id, {"product_id": public_id})[detail.name] = value
        public = {each.key: each.product.public_id for each in details}
        return {"products": list(done.values()), **operator_edits(lines, approved, public)}

    return Draft(f"Change {named([each.product for each in details])}", lines, apply)


def _checked(db: Reader, product: Position, name: str, value: object) -> object:
    if figure := as_figure(name):
        return FIGURES[figure].checked(Decimal(str(value)), product.public_id)
    return suppliers.tidy_name(db, str(value)) if name == "supplier" else value


def _figure_line(detail: _Detail, figure: Figure, currency: str | None) -> Line:
    amount, product = FIGURES[figure], detail.product

    def effect(value: Decimal) -> Effect:
        is_loss = figure == "unit_cost" and product.price is not None and value > product.price
        warning = f"That is more than its price of {formats.exact_money(product.price, currency)}."
        return Effect(amount.written(value, currency), warnings=(warning,) * is_loss)

    before = f"{amount.caption} {amount.written(detail.before, currency)}"
    return Line(detail.key, product.name, before, detail.after, effect, editable=amount.editable, is_optional=True)


def _other_line(db: Reader, detail: _Detail) -> Line:
    product, warning = detail.product, ""
    if detail.name == "supplier":
        before, after = f"Supplier {detail.before or formats.MISSING}", detail.after
        if not db.value("SELECT count(*) FROM suppliers WHERE name = ?", [after]):
            warning = "The shop has no supplier of that name yet."
    else:
        before, after = (_FLAGS[detail.name][each] for each in (detail.before, detail.after))
        if after == "Not goods" and product.stock:
            warning = f"Its stock of {formats.number(product.stock)} is then no longer tracked."
    effect = Effect(after, warnings=(warning,) * bool(warning))
    return Line(detail.key, product.name, before, Decimal(1), lambda _: effect, is_optional=True)


def _write(db: Writer, detail: _Detail, value: Any, origin: Origin) -> None:
    product_id = detail.product.product_id
    if detail.figure:
        edits.edit(db, detail.figure, {product_id: value}, origin)
    elif detail.name == "supplier":
        catalogue.set_supplier(db, [product_id], value, origin)
    elif detail.name == "archived":
        catalogue.archive(db, [product_id], value, origin)
    else:
        not_goods.decide(db, {product_id: value}, origin)
