"""Counts, cheaply and never too high, how many customers stand behind a figure.

Each order line sets one of 126 bits, chosen by its customer. A group's bits, counted, are a floor for its customers.
"""

from collections.abc import Iterable

from enclave.store.masks import BITS

# A negative mask never passes, and stays negative whatever it is pooled with.
NEVER = "(-1)::HUGEINT"


def may_be_shown(mask: int | None, group_size: int) -> bool:
    """Judges the `bit_or` of a figure's contributors. None at all is fine: "sold nothing" is an answer."""
    return not mask or mask.bit_count() >= group_size


def passes(mask: str, group_size: int) -> str:
    """`may_be_shown` in SQL."""
    return f"coalesce(bit_count({mask}) BETWEEN {group_size} AND {BITS}, true)"


def is_crowd(mask: str, group_size: int) -> str:
    """Unlike `passes`, it fails for nobody, so that an empty cell cannot be told from a small one."""
    return f"coalesce(bit_count({mask}) BETWEEN {group_size} AND {BITS}, false)"


def all_pass(several: Iterable[str], group_size: int) -> str:
    return f"({' AND '.join(passes(mask, group_size) for mask in several) or 'true'})"


def at_least(mask: str, customers: int) -> str:
    """Shrinks a mask of fewer customers to one of its bits."""
    return f"CASE WHEN bit_count({mask}) < {customers} THEN {mask} & -{mask} ELSE {mask} END"
