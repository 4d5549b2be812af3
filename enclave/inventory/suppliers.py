"""The shop's suppliers: who they are, and on what terms they deliver."""

import re
from dataclasses import asdict, dataclass, replace
from decimal import Decimal

from enclave.base.errors import EnclaveError
from enclave.inventory.amounts import FIGURES, MINIMUM_ORDER
from enclave.store import Reader, Topic, Writer

_LONGEST_NAME = 120
_ADDRESS = r"[^\s@,;<>\"]+@[^\s@,;<>\"]+\.[^\s@,;<>\"]+"
# The tables to update when a supplier is renamed. Past sales keep the name that they were imported with.
_NAMED_IN = ("product_records", "offers", "restock_orders")


@dataclass(frozen=True)
class Supplier:
    name: str
    lead_time_days: int | None = None
    minimum_order: Decimal | None = None
    contact: str | None = None
    email: str | None = None
    phone: str | None = None
    address: str | None = None
    terms: str | None = None

    @property
    def email_addresses(self) -> list[str]:
        """The email addresses in the `email` field, which may hold other text too if it was imported."""
        return re.findall(_ADDRESS, self.email or "")

    def short_of_minimum(self, total: Decimal) -> Decimal:
        """How far this total is below the supplier's minimum order, or 0."""
        return max((self.minimum_order or Decimal(0)) - total, Decimal(0))


def everyone(db: Reader) -> list[Supplier]:
    return db.records(Supplier, "FROM suppliers ORDER BY lower(name)")


def named(db: Reader, name: str) -> Supplier:
    """Finds a supplier, ignoring letter case. An unknown name gives a `Supplier` with only that name."""
    return next(iter(db.records(Supplier, "FROM suppliers WHERE lower(name) = lower(?)", [name])), Supplier(name))


def tidy_name(db: Reader, typed: str) -> str:
    """Validates a typed name. If the supplier is already known, this returns the known spelling."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise EnclaveError(f"A supplier needs a name, of at most {_LONGEST_NAME} characters.")
    return named(db, name).name


def save(db: Writer, supplier: Supplier, *, was: str | None = None) -> None:
    """Adds a supplier, or changes the one that `was` called so. A new name goes to its products and orders too."""
    known, name = tidy_name(db, supplier.name), " ".join(supplier.name.split())
    is_taken = db.value("SELECT count(*) FROM suppliers WHERE name = ?", [known])
    if is_taken and known.lower() != (was or "").lower():
        raise EnclaveError(f"There is already a supplier called {known}.")
    if supplier.email and not all(re.fullmatch(_ADDRESS, each) for each in re.split(r"\s*[,;]\s*", supplier.email)):
        raise EnclaveError("Write the email like orders@example.com, with a comma between several.")
    for amount, value in (
        (FIGURES["lead_time_days"], supplier.lead_time_days),
        (MINIMUM_ORDER, supplier.minimum_order),
    ):
        if value is not None:
            amount.checked(Decimal(value), name)
    if was is not None:
        db.execute("DELETE FROM supplier_records WHERE lower(name) = lower(?)", [was])
    for table in _NAMED_IN if was not in (None, name) else ():
        db.execute(f"UPDATE {table} SET supplier = ? WHERE lower(supplier) = lower(?)", [name, was])
    db.insert("supplier_records", **asdict(replace(supplier, name=name)))
    db.announce(Topic.PRODUCTS, Topic.OFFERS)


def remove(db: Writer, name: str) -> None:
    """Deletes a supplier and its price list. Its past orders stay."""
    if count := db.value("SELECT count(*) FROM product_records WHERE lower(supplier) = lower(?)", [name]):
        raise EnclaveError(f"{name} supplies {count:,} of your products. Give those another supplier first.")
    db.execute("DELETE FROM supplier_records WHERE lower(name) = lower(?)", [name])
    db.execute("DELETE FROM offers WHERE lower(supplier) = lower(?)", [name])
    db.announce(Topic.PRODUCTS, Topic.OFFERS)
