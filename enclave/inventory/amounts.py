"""Validates, parses and formats the numbers that can be entered for products and orders."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from enclave.approvals.changes import Editable
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import CENT
from enclave.inventory.history import Figure

# The store keeps four decimals.
FINEST = Decimal("0.0001")
LARGEST = Decimal(1_000_000_000)
# Without separators: "1,5" and "1,500" are never guessed at.
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]{0,4}|\.[0-9]{1,4})")


@dataclass(frozen=True)
class Amount:
    label: str
    least: Decimal = Decimal(0)
    most: Decimal = LARGEST
    is_money: bool = False
    whole: bool = False

    def checked(self, value: Decimal, of: str) -> Decimal:
        """Checks the range, and rounds as the store will. `of` names the product or the order in the error message."""
        if not (value.is_finite() and self.least <= value <= self.most):
            bounds = f"{formats.number(self.least)} to {formats.number(self.most)}"
            raise EnclaveError(f"The {self.label.lower()} of {of} must be from {bounds}, not {value}.")
        if self.whole and value % 1:
            raise EnclaveError(f"The {self.label.lower()} of {of} must be a whole number of days, not {value}.")
        return value.quantize(FINEST)

    @property
    def caption(self) -> str:
        return f"{self.label} (days)" if self.whole else self.label

    @property
    def editable(self) -> Editable:
        return Editable(self.caption, self.least, self.most, self.is_money, self.whole)

    def parsed(self, typed: str, of: str = "a product") -> Decimal | None:
        """None for an empty field."""
        if not typed.strip():
            return None
        if not _NUMBER.fullmatch(typed.strip()):
            raise EnclaveError(f"Write the {self.label.lower()} like 1200 or 12.50, with at most four decimals.")
        return self.checked(Decimal(typed), of)

    def written(self, value: Decimal | int | None, currency: str | None) -> str:
        return formats.exact_money(value, currency) if self.is_money else formats.number(value)


def as_typed(value: Decimal | int | None) -> str:
    """Formats a value for an input field, so that `Amount.parsed` can read it back."""
    return "" if value is None else f"{Decimal(value).normalize():f}"


QUANTITY = Amount("Quantity", least=FINEST)
# A quantity that may be zero.
ORDERED = Amount("Quantity")
MINIMUM_ORDER = Amount("Minimum order", is_money=True)
COUNT = Amount("Stock count")
ADJUSTMENT = Amount("Adjustment", least=-LARGEST)
FIGURES: Mapping[Figure, Amount] = {
    "price": Amount("Price", least=CENT, is_money=True),
    "unit_cost": Amount("Unit cost", is_money=True),
    "reorder_level": Amount("Reorder level"),
    "lead_time_days": Amount("Lead time", most=Decimal(3650), whole=True),
    "pack_size": Amount("Pack size", least=FINEST),
}


def as_figure(name: str) -> Figure | None:
    """`name` with its narrower type if it is one of the `FIGURES`, and otherwise None."""
    return next((figure for figure in FIGURES if figure == name), None)
