"""A compiled expression, and what the guard knows of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import units
from enclave.privacy.guard.units import Unit
from enclave.privacy.sql.tree import refusal

# Where a value's content comes from. A dimension's origin is its own name; counts and yes-or-no answers have none.
AMOUNT = "an amount"  # of one line, order or customer
TOTAL = "a total"  # of a group
DATE = "a date"
TEXT = "free text"  # which may be particular to one line, as "Mug for Anna" is
CATALOGUE = "the catalogue"
SERIES = "a series"

# The ids that tie a row to one customer. MIXED is made of several, and can only be counted and grouped.
MIXED = "an id"
TYING_IDS = frozenset({"customer_id", "order_id", MIXED})

NO_MASK = "NULL::HUGEINT"

# Aliases and masks repeat their expressions, so compiled SQL can grow much faster than its source.
LONGEST_COMPILED = 400_000

# SQL for the bits of the customers behind something. Each mask must pass on its own; an empty one passes.
Masks = tuple[str, ...]
# Two ids that a condition holds equal, each as the tables that it is read from.
Link = tuple[frozenset[str], frozenset[str]]


@dataclass(frozen=True)
class Value:
    sql: str
    masks: Masks = ()
    origins: frozenset[str] = frozenset()
    # The aliases of the tables whose rows it varies with. A constant has none.
    tables: frozenset[str] = frozenset()
    id: str | None = None
    links: tuple[Link, ...] = ()
    is_number: bool = False
    # Rows were grouped by it.
    is_key: bool = False
    unit: Unit = units.UNKNOWN_CONSTANT

    def __post_init__(self) -> None:
        require_short(self.sql, *self.masks)

    @property
    def is_label(self) -> bool:
        """One date, dimension or catalogue entry, which many rows share: picking it picks no particular row."""
        return len(self.origins) == 1 and not self.origins & {AMOUNT, TOTAL, TEXT, SERIES}


def require_short(*sql: str) -> None:
    if sum(map(len, sql)) > LONGEST_COMPILED:
        raise refusal("The query is too intricate to check. Ask several smaller questions.")


NULL = Value("NULL", unit=Unit(scale=0))


def unique(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def masks_of(values: Iterable[Value]) -> Masks:
    return unique(*(value.masks for value in values))


def listed(values: Iterable[Value]) -> str:
    return ", ".join(value.sql for value in values)


def merged(sql: str, values: Iterable[Value]) -> Value:
    """Unites the masks, origins and tables of its parts."""
    values = list(values)
    origins = frozenset[str]().union(*(value.origins for value in values))
    tables = frozenset[str]().union(*(value.tables for value in values))
    return Value(sql, masks_of(values), origins, tables, unit=units.of_other(value.unit for value in values))


def computed(sql: str, values: Iterable[Value]) -> Value:
    """Like `merged`, for a computation that must not be given an id."""
    values = list(values)
    forbid_ids(values)
    return merged(sql, values)


def answer_to(sql: str, values: Iterable[Value]) -> Value:
    """A test of values, or a count of them. It carries none of their content."""
    parts = merged(sql, values)
    return Value(sql, parts.masks, tables=parts.tables, unit=units.FLAG)


def is_not_zero(value: Value) -> str:
    if value.is_number:
        return f"{value.sql} <> 0"
    return f"coalesce(TRY_CAST({value.sql} AS DOUBLE) <> 0, {value.sql} IS NOT NULL)"


def only_where(value: Value, condition: str) -> Value:
    """Wherever it is pooled, the rows that meet the condition must be enough by themselves too."""
    own = (f"CASE WHEN {condition} THEN {mask} END" for mask in value.masks if not mask.startswith("CASE"))
    return replace(value, masks=unique(value.masks, own))


def as_a_term(value: Value) -> Value:
    """Adding something to a value must not make contributors of the rows on which it is zero."""
    return only_where(value, is_not_zero(value)) if value.unit.is_selective and value.unit.kind != "flag" else value


def forbid_ids(values: Iterable[Value]) -> None:
    for value in values:
        if value.id:
            raise id_misuse(value.id)


def common_id(alternatives: Iterable[Value]) -> str | None:
    """The id that a choice among values yields. An id cannot be mixed with values that it could be matched against."""
    given = [value for value in alternatives if value.sql != NULL.sql]
    ids = {value.id for value in given}
    if ids == {"customer_id", "order_id"}:
        return MIXED
    if len(ids) > 1 or (MIXED in ids and len(given) > 1):  # ('guess', NULL id) would be matched against (id, NULL)
        forbid_ids(given)
    return next(iter(ids), None)


def id_misuse(name: str) -> EnclaveError:
    return refusal(
        f"{'An id' if name == MIXED else name} is never shown, changed or compared with a value. You can count it "
        "(count(DISTINCT customer_id)), join it to the same id, or group by it in an inner step that you aggregate. "
        "A card (add_table) can show the operator single orders, and customers by name."
    )
