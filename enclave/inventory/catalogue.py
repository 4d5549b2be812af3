"""Adding products, archiving them, and saying who supplies them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.ingest import identities
from enclave.inventory import history, suppliers
from enclave.inventory.amounts import COUNT, FIGURES
from enclave.inventory.history import Fact, Figure
from enclave.store import Reader, Topic, Writer, ledger, locations
from enclave.store.bulk import ONE_OF, as_json


@dataclass(frozen=True)
class NewProduct:
    name: str
    sku: str = ""
    category: str = ""
    supplier: str = ""
    # None leaves it untracked.
    stock: Decimal | None = Decimal(0)
    figures: Mapping[Figure, Decimal | None] = field(default_factory=dict)


def create(db: Writer, product: NewProduct) -> str:
    """Creates a product, and returns its id. Without a SKU, the id is made from the name, as in an import."""
    name, sku, category = (" ".join(each.split()) for each in (product.name, product.sku, product.category))
    if not name:
        raise EnclaveError("A product needs a name.")
    product_id = sku or identities.product_id(name)
    if other := db.value("SELECT name FROM product_records WHERE lower(product_id) = lower(?)", [product_id]):
        raise EnclaveError(f"{formats.shown(other)} already has {'that SKU' if sku else 'that name'}.")
    figures = {key: FIGURES[key].checked(value, name) for key, value in product.figures.items() if value is not None}
    supplier = suppliers.tidy_name(db, product.supplier) if product.supplier.strip() else None
    db.insert(
        "product_records", product_id=product_id, name=name, category=category or None, supplier=supplier, **figures
    )
    if product.stock is not None:
        count = COUNT.checked(product.stock, name)
        ledger.record(db, [ledger.Movement(product_id, locations.MAIN, "count", clock.today(), count)])
    db.announce(Topic.PRODUCTS)
    return product_id


def add_product(
    db: Writer,
    product_id: str,
    name: str,
    *,
    attributes: Mapping[str, list[str]] | None = None,
    **details: str | Decimal | int | None,
) -> None:
    """Adds something that the shop is about to buy for the first time, with none in stock. A known id is left alone."""
    if db.value("SELECT count(*) FROM product_records WHERE product_id = ?", [product_id]):
        return
    db.insert("product_records", product_id=product_id, name=name, **details)
    if attributes:
        update = "UPDATE product_records SET attributes = map(?, ?) WHERE product_id = ?"
        db.execute(update, [list(attributes), list(attributes.values()), product_id])
    ledger.record(db, [ledger.Movement(product_id, locations.MAIN, "count", clock.today(), Decimal(0))])


def archive(
    db: Writer, product_ids: Collection[str], archived: bool, origin: Origin, *, reverts: int | None = None
) -> list[Fact]:
    """An archived product keeps its sales and its stock, and is not ordered again."""
    facts = [
        Fact(product_id=key, kind="archived", before=Decimal(was), after=Decimal(archived), reverts=reverts)
        for key, was in _present(db, "archived IS TRUE", product_ids).items()
        if was != archived
    ]
    return _set(db, "archived", archived, facts, origin)


def set_supplier(
    db: Writer, product_ids: Collection[str], supplier: str | None, origin: Origin, *, reverts: int | None = None
) -> list[Fact]:
    supplier = supplier and suppliers.tidy_name(db, supplier)
    facts = [
        Fact(product_id=key, kind="supplier", name_before=was, name_after=supplier, reverts=reverts)
        for key, was in _present(db, "supplier", product_ids).items()
        if was != supplier
    ]
    return _set(db, "supplier", supplier, facts, origin)


def _present(db: Reader, value: str, product_ids: Collection[str]) -> dict[str, Any]:
    query = f"SELECT product_id, {value} FROM product_records WHERE product_id {ONE_OF} ORDER BY 1"
    found = dict(db.rows(query, [as_json(product_ids)]))
    if missing := set(product_ids) - found.keys():
        raise EnclaveError(f"There is no product {min(missing)}.", "not_found")
    return found


def _set(db: Writer, column: str, value: object, facts: list[Fact], origin: Origin) -> list[Fact]:
    changed = as_json(fact.product_id for fact in facts)
    db.execute(f"UPDATE product_records SET {column} = ? WHERE product_id {ONE_OF}", [value, changed])
    history.record(db, facts, origin)
    return facts
