"""The exports that are recognised by their headers. Each platform is a TOML file in this folder.

A file lists `[[export]]` tables, whose keys are the attributes of `ExportFormat`. The first that fits counts.
One that is `like_previous` inherits from the one above it. `any.toml` has the rules for every file.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from enclave.importing import names
from enclave.importing.choices import DateOrder, Kind

# For each column, a pattern that its cell must match in full. A column is given by its names, or as "@field".
Cells = Mapping[str, str]


@dataclass(frozen=True)
class RowRule:
    """Applies to the rows that fit `when` and none of `unless`, in tables that have the columns of `when`."""

    when: Cells = field(default_factory=dict)
    unless: Sequence[Cells] = ()
    # The reason to drop them. `not_revenue` rows are dropped last, since they may carry their order's details.
    leave_out: str | None = None
    not_revenue: str | None = None
    # A field that is emptied in them.
    blank: str | None = None
    mark: Literal["untracked", "archived", "not_goods"] | None = None


@dataclass(frozen=True)
class ExportFormat:
    name: str
    kind: Kind
    # Columns that it always has, and that no other platform has together. "A|B" is either.
    signature: str
    # The columns of each field. Of several, the first that is filled counts. "A*" is any that starts so.
    fields: Mapping[str, str]
    # Its exports vary, so its other columns are matched by their usual names.
    usual_names: bool = False
    rules: Sequence[RowRule] = ()
    dates: DateOrder | None = None
    channel: str | None = None
    # What it writes in place of a number that it does not have.
    blanks: Sequence[str] = ()
    # A line without a price was given away or never charged.
    unpriced_is_free: bool = False
    # Its refunds include shipping, so no more is taken off than the order's goods were worth.
    caps_refunds: bool = False
    # A line's price, discount and quantity are on rows of their own, and only the first row names the currency.
    splits_lines: bool = False
    # It calls a product "[SKU] Name".
    has_sku_in_name: bool = False
    # Rows without a name are variants of the row above, which is their parent or else the first of them.
    variant_rows: Literal["below parent", "below first"] | None = None
    # What stands between a category and its subcategory.
    category_path: str = ">"
    # What the operator should know about its figures.
    caveat: str = ""
    # A pattern for the columns, among those left over, that each hold one location's stock. Its group is the name.
    stock_columns: str = ""
    # Its counts cover all the shop's locations.
    has_locations: bool = False
    # A pattern for the keys of columns that say nothing about a product.
    noise: str = ""
    # The columns by which it knows a product, kept so that new prices can go back to it, and its sale price.
    identity: str = ""
    # Enclave can write a file that sets its stock.
    takes_stock: bool = False

    def __bool__(self) -> bool:
        return self is not GENERIC

    @property
    def source(self) -> str | None:
        """The platform's own name: "Shopify orders" come from Shopify."""
        return self.name.partition(" ")[0] or None

    def is_noise(self, header: str) -> bool:
        return bool(self.noise and re.search(self.noise, names.key(header)))


# The format of a table that comes from no known platform. It is false, and changes nothing.
GENERIC = ExportFormat("", "unused", "", {})


def recognise(header: Sequence[str]) -> ExportFormat:
    present = set(map(names.key, header))
    for platform in every():
        if all(present & set(names.keys(either.replace("|", ","))) for either in platform.signature.split(",")):
            return platform
    return GENERIC


@cache
def every() -> list[ExportFormat]:
    found = []
    for file in _files().values():
        previous: dict[str, Any] = {}
        for export in file.get("export", ()):
            above = previous if export.pop("like_previous", False) else {}
            previous = above | export | {"fields": above.get("fields", {}) | export.get("fields", {})}
            found.append(ExportFormat(**previous | {"rules": [RowRule(**rule) for rule in previous.get("rules", ())]}))
    return found


def rules(kind: Kind, platform: ExportFormat | None) -> list[RowRule]:
    return [*(platform or GENERIC).rules, *(RowRule(**rule) for rule in _files()["any"].get(kind, ()))]


def not_revenue_names() -> dict[str, str]:
    """Patterns for the names of tips and gift cards, each with its reason. Files and connections share them."""
    named = (rule for rule in rules("orders", None) if "@product" in rule.when)
    return {rule.when["@product"]: rule.not_revenue for rule in named if rule.not_revenue}


@cache
def _files() -> dict[str, dict[str, Any]]:
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("*.toml"))}
