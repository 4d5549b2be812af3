"""Counts, cheaply and never too high, how many customers stand behind a figure.

Each order line sets one of 126 bits, chosen by its customer. A group's bits, counted, are a floor for its customers.
"""

from collections.abc import Iterable

from enclave.store.columns import Relation

BITS = 126

# The guard's masks are signed. A negative one never passes, and stays negative whatever it is pooled with.
NEVER = "(-1)::HUGEINT"


def line_mask(alias: str = "orders") -> str:
    """SQL for a line's bit. It stands for its order where it has no customer, and for itself where it has neither."""
    return _bit(_buyer(alias), "UHUGEINT")


def row_mask(relation: Relation) -> str:
    """The same bit as a signed number, for a line or for a customer."""
    return _bit(_buyer("orders") if relation == "orders" else "customers.customer_id", "HUGEINT")


def may_be_shown(mask: int | None, group_size: int) -> bool:
    """Judges the `bit_or` of a figure's contributors. None at all is fine: "sold nothing" is an answer."""
    return not mask or mask.bit_count() >= group_size


def passes(mask: str, group_size: int) -> str:
    """`may_be_shown` in SQL, for a signed mask."""
    return f"coalesce(bit_count({mask}) BETWEEN {group_size} AND {BITS}, true)"


def all_pass(masks: Iterable[str], group_size: int) -> str:
    return f"({' AND '.join(passes(mask, group_size) for mask in masks) or 'true'})"


def at_least(mask: str, customers: int) -> str:
    """Shrinks a mask of fewer customers to one of its bits."""
    return f"CASE WHEN bit_count({mask}) < {customers} THEN {mask} & -{mask} ELSE {mask} END"


def _buyer(alias: str) -> str:
    return f"coalesce({alias}.customer_id, {alias}.order_id, {alias}.rowid::VARCHAR)"


def _bit(who: str, sql_type: str) -> str:
    return f"(1::{sql_type} << (hash({who}) % {BITS})::{sql_type})"
