"""The operator's choices, for whatever the files leave open."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, Self

from pydantic import Field

from enclave.ingest.decisions import Decisions

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
Status = Literal["completed", "pending", "cancelled", "returned"]
Kind = Literal["orders", "products", "customers", "offers", "suppliers", "categories", "lookup", "returns", "unused"]

EVERY_TABLE = "*"


class Choices(Decisions, frozen=True):
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    currency: str | None = None
    encoding: str | None = None
    # The field for a column, by "COLUMN" or "TABLE:COLUMN".
    columns: dict[str, str] = Field(default_factory=dict)
    # By a table's name, or EVERY_TABLE.
    kinds: dict[str, Kind] = Field(default_factory=dict)
    statuses: dict[str, Status] = Field(default_factory=dict)
    supplier: str | None = None
    source: str | None = None
    # Without a `source`, use that of the last file with the same header. Only the wizard sets this, as it shows which.
    recalls_source: bool = False
    # For counts that name no day.
    counted_on: date | None = None
    skip_bad_rows: bool = False
    again: bool = False

    def and_also(self, changes: Mapping[str, object]) -> Self:
        """These choices with further ones. Those that are dictionaries are added to, not replaced."""
        merged = self.model_dump()
        for name, value in changes.items():
            merged[name] = merged[name] | value if isinstance(value, dict) else value
        return self.model_validate(merged)
