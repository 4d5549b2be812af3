"""A compiled expression with all that the guard tracks about it, and the ways to combine such values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from enclave.base.errors import EnclaveError
from enclave.privacy.guard import units
from enclave.privacy.guard.units import Unit
from enclave.privacy.sql.tree import refusal

# The origins of a value: the kinds of data that it is made from. A standard dimension's origin is its column name.
# Counts and yes-or-no tests have none.
AMOUNT = "an amount"  # of one line, order or customer
TOTAL = "a total"  # of a group
DATE = "a date"
TEXT = "free text"  # which may be particular to one line, as "Mug for Anna" is
CATALOGUE = "the catalogue"
SERIES = "a series"

# The ids that tie a row to one customer. COMPOUND_ID is a value made of several, such as (order_id, line_no), which can
# only be counted and grouped by.
COMPOUND_ID = "an id"
TYING_IDS = frozenset({"customer_id", "order_id", COMPOUND_ID})

NO_MASK = "NULL::HUGEINT"

# Aliases and masks repeat their expressions, so compiled SQL can grow much faster than its source.
LONGEST_COMPILED = 400_000

# Each is SQL for the bits of the customers that something is based on. Each must pass by itself, and NULL passes.
Masks = tuple[str, ...]
# Two ids that a condition holds equal, each as the tables that it is read from.
Link = tuple[frozenset[str], frozenset[str]]


@dataclass(frozen=True)
class Value:
    sql: str
    masks: Masks = ()
    origins: frozenset[str] = frozenset()
    # The aliases of the tables whose rows it varies with. A constant has none. A value that varies for another reason
    # has a made-up entry, such as "a window".
    tables: frozenset[str] = frozenset()
    # Which id it is, such as "customer_id", or None if it is no id.
    id: str | None = None
    # For a condition: the ids that are equal wherever it is true.
    links: tuple[Link, ...] = ()
    is_number: bool = False
    # It is a key of a GROUP BY.
    is_key: bool = False
    unit: Unit = units.UNKNOWN_CONSTANT

    def __post_init__(self) -> None:
        require_short(self.sql, *self.masks)

    @property
    def is_label(self) -> bool:
        """Whether it is made of one date, dimension or catalogue entry. Many rows share those, so it points at no one
        row.
        """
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
    """The value of `sql`, which is made from `values`. It unites their masks, origins and tables."""
    values = list(values)
    origins = frozenset[str]().union(*(value.origins for value in values))
    tables = frozenset[str]().union(*(value.tables for value in values))
    return Value(sql, masks_of(values), origins, tables, unit=units.of_other(value.unit for value in values))


def computed(sql: str, values: Iterable[Value]) -> Value:
    """Like `merged`, but refuses ids: a function of an id could reveal it."""
    values = list(values)
    forbid_ids(values)
    return merged(sql, values)


def predicate(sql: str, values: Iterable[Value]) -> Value:
    """A yes-or-no test of `values`. It has their masks but not their origins, since it holds none of their content."""
    parts = merged(sql, values)
    return Value(sql, parts.masks, tables=parts.tables, unit=units.FLAG)


def is_not_zero(value: Value) -> str:
    if value.is_number:
        return f"{value.sql} <> 0"
    return f"coalesce(TRY_CAST({value.sql} AS DOUBLE) <> 0, {value.sql} IS NOT NULL)"


def with_masks_where(value: Value, condition: str) -> Value:
    """Adds masks that count only the rows which meet `condition`. An aggregate then needs enough of those rows too."""
    own = (f"CASE WHEN {condition} THEN {mask} END" for mask in value.masks if not mask.startswith("CASE"))
    return replace(value, masks=unique(value.masks, own))


def with_nonzero_masks(value: Value) -> Value:
    """Prepares a value to have something added to it, after which it would be nonzero on every row.

    If the agent can choose where it is zero, it gets masks of only the other rows.
    """
    return (
        with_masks_where(value, is_not_zero(value)) if value.unit.is_selective and value.unit.kind != "flag" else value
    )


def forbid_ids(values: Iterable[Value]) -> None:
    for value in values:
        if value.id:
            raise id_misuse(value.id)


def common_id(alternatives: Iterable[Value]) -> str | None:
    """Which id a choice among values (CASE, coalesce, UNION) yields, if any.

    A choice between an id and another value is refused, since a guessed value could then be joined to the real id.
    """
    given = [value for value in alternatives if value.sql != NULL.sql]
    ids = {value.id for value in given}
    if ids == {"customer_id", "order_id"}:
        return COMPOUND_ID
    # Two compound ids are refused too: ('guess', NULL id) could be matched against (id, NULL).
    if len(ids) > 1 or (COMPOUND_ID in ids and len(given) > 1):
        forbid_ids(given)
    return next(iter(ids), None)


def id_misuse(name: str) -> EnclaveError:
    return refusal(
        f"{'An id' if name == COMPOUND_ID else name} is never shown, changed or compared with a value. You can "
        "count it (count(DISTINCT customer_id)), join it to the same id, or group by it in an inner step that you "
        "aggregate. A card (add_table) can show the operator single orders, and customers by name."
    )
