"""A product's price, cost, stock or other figure that differs between a batch and the store."""

from dataclasses import dataclass
from decimal import Decimal

from enclave.base import formats

LABELS = {
    "stock": "Stock",
    "price": "Price",
    "unit_cost": "Cost",
    "reorder_level": "Reorder level",
    "lead_time_days": "Lead time",
    "pack_size": "Pack size",
}


@dataclass(frozen=True)
class Difference:
    product_id: str
    name: str
    figure: str
    # None where the store has no such figure yet.
    before: Decimal | None
    after: Decimal
    # The operator's own change that the batch's figure would overwrite, such as "24 received here".
    work: str | None = None
    # True if the store's figure is kept, and the batch's is ignored.
    kept: bool = False
    # For stock, in a shop with several locations.
    location: str | None = None

    @property
    def label(self) -> str:
        return LABELS[self.figure] + (f" at {self.location}" if self.location else "")

    def written(self, value: Decimal | None, currency: str | None) -> str:
        return formats.exact_money(value, currency) if self.figure in ("price", "unit_cost") else formats.number(value)

    def change(self, currency: str | None) -> str:
        outcome = f" ({self.outcome})" if self.work else ""
        return f"{self.written(self.before, currency)} → {self.written(self.after, currency)}{outcome}"

    @property
    def outcome(self) -> str:
        return f"{self.work.capitalize()}: {'yours is kept' if self.kept else 'overwritten'}" if self.work else ""
