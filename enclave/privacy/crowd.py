"""Counts, cheaply and never too high, how many customers stand behind a figure.

Each order line sets one of 126 bits, chosen by its customer. A group's bits, counted, are a floor for its customers.
"""

BITS = 126


def line_mask(alias: str = "orders") -> str:
    """SQL for a line's bit. It stands for its order where it has no customer, and for itself where it has neither."""
    who = f"coalesce({alias}.customer_id, {alias}.order_id, {alias}.rowid::VARCHAR)"
    return f"(1::UHUGEINT << (hash({who}) % {BITS})::UHUGEINT)"


def may_be_shown(mask: int | None, group_size: int) -> bool:
    """Judges the `bit_or` of a figure's contributors. None at all is fine: "sold nothing" is an answer."""
    return not mask or mask.bit_count() >= group_size
