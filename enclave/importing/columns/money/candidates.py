"""Which columns of numbers could be what, judged by their headers alone."""

import re

from enclave.importing import names
from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout

WHAT = {"amount": "the amount of a sale", "quantity": "the quantity", "unit_price": "the price of one piece"}
# These bound the time that a search for arithmetic takes.
COLUMNS_TRIED, CHARGES_TRIED = 6, 4


def named(layout: Layout, field: str) -> dict[int, int]:
    """The candidates for a field, each with the rank of its name."""
    is_open = not layout.has(field) or (layout.is_guessed(field) and layout.at(field) not in layout.proven)
    found = {at: rank for at, rank in layout.named(field).items() if is_open and layout.figures(at)}
    return found or dict.fromkeys(layout.indexes(field), 0)


def discount_field(layout: Layout) -> str:
    return next(filter(layout.has, ("discount_amount", "discount_percent", "discount", "order_discount")), "")


def unnamed(layout: Layout) -> list[int]:
    return [at for at in layout.free if is_unnamed(layout, at)]


def is_unnamed(layout: Layout, at: int) -> bool:
    """Whether a column holds numbers, under a header that does not rule out a quantity, a price or an amount."""
    subject = re.sub(names.entry("header.with_or_without"), "", names.spaced(layout.title(at)))
    others = ["outlay", "refund"] + ([] if layout.says(at, "price") else ["other_number", "discount"])
    is_other = any(names.matches(f"header.{each}", subject) for each in others)
    return not (is_other or _is_charge(layout, at)) and _holds_numbers(layout, at)


def suggested_field(layout: Layout, at: int) -> str:
    if layout.says(at, "price") and "tota" not in layout.title(at).lower():
        return "unit_price"
    is_count = layout.says(at, "count") and layout.sample.is_whole(at)
    return "amount" if layout.says(at, "amount") and not is_count else KEEP


def charge_columns(layout: Layout) -> list[int]:
    fields = [at for at in layout.indexes("tax", "shipping") if any(layout.figures(at))]
    free = (at for at in layout.free if _is_charge(layout, at) and _holds_numbers(layout, at))
    # A fee is most often the seller's cost, and no part of a total.
    return [*fields, *sorted(free, key=lambda at: layout.says(at, "fee"))][:CHARGES_TRIED]


def _holds_numbers(layout: Layout, at: int) -> bool:
    return not layout.says(at, "code") and any(layout.figures(at))


def _is_charge(layout: Layout, at: int) -> bool:
    return layout.says(at, "charge") and not (layout.says(at, "with_or_without") or layout.says(at, "duration"))
