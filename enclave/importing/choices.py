"""What the operator settles where files leave it open, and the questions that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel

from enclave.base.errors import EnclaveError

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
Status = Literal["completed", "pending", "cancelled", "returned"]
Overlap = Literal["replace", "add"]
Kind = Literal["orders", "products", "customers", "offers", "suppliers", "categories", "returns", "unused"]

EVERY_TABLE = "*"


class Choices(BaseModel, frozen=True):
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    currency: str | None = None
    # The field for a column, by "COLUMN" or "TABLE:COLUMN".
    columns: dict[str, str] = {}
    # By a table's name, or EVERY_TABLE.
    kinds: dict[str, Kind] = {}
    statuses: dict[str, Status] = {}
    supplier: str | None = None
    overlap: Overlap | None = None
    skip_bad_rows: bool = False
    overwrite_prices: bool = False
    again: bool = False

    def and_also(self, changes: Mapping[str, object]) -> Self:
        """These choices with further ones. Those that are dictionaries are added to, not replaced."""
        merged = self.model_dump()
        for name, value in changes.items():
            merged[name] = merged[name] | value if isinstance(value, dict) else value
        return self.model_validate(merged)


@dataclass(frozen=True)
class Answer:
    label: str
    flag: str
    changes: Mapping[str, object]


class Unsettled(EnclaveError):
    """The wizard shows the answers as buttons. On the command line each is a flag."""

    def __init__(self, question: str, *answers: Answer) -> None:
        flags = "".join(f"\n  {answer.flag}  ({answer.label})" for answer in answers)
        super().__init__(f"{question}\nNothing was changed. Import again with:{flags}", "ambiguous")
        self.question = question
        self.answers = answers
