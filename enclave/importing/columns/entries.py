"""Finds, by their values, the columns that say whether a row is a sale: the type of entry, and the status."""

import re

from enclave.importing import names
from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.values import statuses

# A column with more different values than this is free text.
MOST_WORDS = 20
_TYPES = ("no_sale", "credit", "sale")


def type_of(text: str) -> str | None:
    """Whether a word names a "sale", a "credit", or "no_sale", as a purchase or a till's float does."""
    return next((each for each in _TYPES if re.fullmatch(names.entry(f"cell.{each}"), names.spaced(text))), None)


def found(layout: Layout) -> Layout:
    if layout.kind != "orders" or layout.platform:
        return layout
    for at in (at for at in layout.free if 0 < len(layout.texts(at)) <= MOST_WORDS):
        types, meanings = (set(map(read, layout.texts(at))) for read in (type_of, statuses.meaning))
        # "Sale" beside only unknown words may be a promotion, and "Invoice" beside "Transfer" a way to pay.
        if "sale" in types and types != {"sale", None} and not layout.says(at, "way_to_pay"):
            layout = layout if _has_types(layout) else layout.taking(at, "is_credit")
        elif "completed" in meanings and None not in meanings and not layout.has("status", "payment_status"):
            text = f"{layout.shown(at)} is read as the status of a sale."
            layout = layout.taking(at, "payment_status").noting(text, layout.answer("It is no status", KEEP, at))
    return layout


def _has_types(layout: Layout) -> bool:
    return any(map(type_of, layout.texts("is_credit"))) or bool(layout.chosen & {*layout.indexes("is_credit")})
