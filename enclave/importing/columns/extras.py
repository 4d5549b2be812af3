"""Names for extra columns, which are those that are kept although they are not a field."""

from collections.abc import Collection

from enclave.importing import names
from enclave.importing.columns.fields import FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.store import columns

_TAKEN = columns.IDS | columns.PERSONAL | columns.STANDARD["orders"] | columns.STANDARD["customers"] | {"id", "rowid"}


def is_kept(layout: Layout, at: int) -> bool:
    field = layout.field_of(at)
    also = FIELDS[field].also_kept if field in FIELDS else field == KEEP
    is_noise = layout.platform.is_noise(layout.table.header[at])
    return not is_noise and (also or (layout.kind == "orders" and field in ("variant", "category_id")))


def column_name(layout: Layout, at: int, taken: Collection[str]) -> str:
    """A snake_case name that needs no quotes, and that neither the store nor another extra column has."""
    name = names.snake_case(layout.table.header[at]) or "column"
    if (name in _TAKEN and (layout.kind == "orders" or name != "source")) or name[0].isdigit():
        name = f"source_{name}"
    return next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}_{n}") not in taken)


def till_columns(layout: Layout) -> list[int]:
    """The columns that say where an order was taken. A platform needs none: its order numbers are unique."""
    every = range(len(layout.table.header) if layout.kind == "orders" and not layout.platform else 0)
    return [at for at in every if layout.field_of(at) == KEEP and layout.says(at, "till")]


def looks_personal(name: str) -> bool:
    return names.matches("header.personal", names.spaced(name))
