"""The figures that a product can have, and which values make sense for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory.history import Figure

CENT = Decimal("0.01")
# The store keeps four decimals.
FINEST = Decimal("0.0001")
LARGEST = Decimal(1_000_000_000)


@dataclass(frozen=True)
class Amount:
    label: str
    least: Decimal = Decimal(0)
    most: Decimal = LARGEST
    is_money: bool = False
    whole: bool = False

    def checked(self, value: Decimal, of: str) -> Decimal:
        """The value as the store will keep it. `of` names the product or the order, for the error."""
        if not (value.is_finite() and self.least <= value <= self.most):
            bounds = f"{formats.number(self.least)} to {formats.number(self.most)}"
            raise EnclaveError(f"The {self.label.lower()} of {of} must be from {bounds}, not {value}.")
        if self.whole and value % 1:
            raise EnclaveError(f"The {self.label.lower()} of {of} must be a whole number of days, not {value}.")
        return value.quantize(FINEST)

    def written(self, value: Decimal | int | None, currency: str | None) -> str:
        return exact_money(value, currency) if self.is_money else formats.number(value)


QUANTITY = Amount("Quantity", least=FINEST)
FIGURES: Mapping[Figure, Amount] = {
    "price": Amount("Price", least=CENT, is_money=True),
    "unit_cost": Amount("Unit cost", is_money=True),
    "stock": Amount("Stock count"),
    "reorder_level": Amount("Reorder level"),
    "lead_time_days": Amount("Lead time", most=Decimal(3650), whole=True),
    "pack_size": Amount("Pack size", least=FINEST),
}


def exact_money(amount: Decimal | int | None, currency: str | None) -> str:
    """Keeps the fractions of a cent that a unit's price can have, so that what is approved is what was shown."""
    if amount is None:
        return formats.MISSING
    if currency is None:
        return formats.number(amount) if amount % CENT else formats.money(amount, None)
    from babel.numbers import format_currency  # slow to load

    return format_currency(Decimal(amount).normalize(), currency, locale="en", decimal_quantization=False)
