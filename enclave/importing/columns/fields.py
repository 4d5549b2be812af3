"""The fields that a column can be. They are listed in `fields.toml`, and their usual names in `headers.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from enclave.importing.choices import Kind

# A column that is not a field is either kept as an extra column or skipped.
KEEP = "other"
SKIP = "skip"

PRODUCT_FIELDS = frozenset({"sku", "product_id", "product"})
CUSTOMER_FIELDS = frozenset({"customer_id", "email", "customer_name", "last_name"})
AMOUNT_FIELDS = frozenset({"amount", "gross_amount", "order_total"})
DISCOUNT_FIELDS = frozenset({"discount", "discount_percent", "discount_amount", "order_discount"})


@dataclass(frozen=True)
class Field:
    label: str
    type: Literal[
        "id", "text", "date", "money", "count", "rate", "days", "pack", "status", "flag", "credit", "currency"
    ]
    kinds: str
    tentative: bool = False
    also_kept: bool = False
    adds_up: bool = False

    def belongs_to(self, kind: Kind) -> bool:
        return kind in self.kinds.split()


_DATA = tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))
FIELDS = {name: Field(**field) for name, field in _DATA["fields"].items()}
ALIASES: dict[Kind, dict[str, str]] = _DATA["aliases"]
NEEDS: dict[Kind, dict[str, list[str]]] = _DATA["needs"]
REMEDIES: dict[Kind, dict[str, list[str]]] = _DATA["remedies"]
GROUPS: dict[str, list[str]] = {name: fields.split() for name, fields in _DATA["groups"].items()}
