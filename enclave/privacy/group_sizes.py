"""Tests whether a figure is based on enough customers to be shown to an agent.

Counting distinct customers is slow, so each order line sets one of 126 bits, chosen by a hash of its customer (see
`store.masks`). The `bit_or` of the lines behind a figure is the figure's mask. Two customers may share a bit, so a
mask's count of bits can be lower than the number of customers, but never higher.
"""

from collections.abc import Iterable

from enclave.store.masks import BITS

# A mask that always fails. All its 128 bits are set, which is more than BITS, and `bit_or` keeps them set.
NEVER = "(-1)::HUGEINT"


def may_be_shown(mask: int | None, group_size: int) -> bool:
    """Whether a figure with this mask may be shown. A mask of no customers passes: "sold nothing" is an answer."""
    return not mask or mask.bit_count() >= group_size


def passes(mask: str, group_size: int) -> str:
    """SQL for `may_be_shown`, where the mask of no customers is NULL."""
    return f"coalesce(bit_count({mask}) BETWEEN {group_size} AND {BITS}, true)"


def has_enough(mask: str, group_size: int) -> str:
    """Like `passes`, but a mask of no customers fails too, so that an empty cell cannot be told from a small one."""
    return f"coalesce(bit_count({mask}) BETWEEN {group_size} AND {BITS}, false)"


def all_pass(several: Iterable[str], group_size: int) -> str:
    return f"({' AND '.join(passes(mask, group_size) for mask in several) or 'true'})"


def at_least(mask: str, customers: int) -> str:
    """SQL that raises the bar to `customers`: a mask with fewer bits is cut to its lowest bit, and so fails."""
    return f"CASE WHEN bit_count({mask}) < {customers} THEN {mask} & -{mask} ELSE {mask} END"
