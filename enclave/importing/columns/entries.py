"""Finds, by their values, the columns that say whether a row is a sale: the type of entry, and the status."""

import re

from enclave.importing import names
from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.values import statuses

# A column with more different values than this is free text.
MOST_WORDS = 20


def type_of(text: str) -> str | None:
    """Whether a word names a "sale", a "credit", or "no_sale", as a purchase or a till's float does."""
    words = names.spaced(text)
    return next(
        (each for each in ("no_sale", "credit", "sale") if re.fullmatch(names.entry(f"cell.{each}"), words)), None
    )


def found(layout: Layout) -> Layout:
    if layout.kind != "orders" or layout.platform:
        return layout
    for at in (at for at in layout.free if 0 < len(layout.texts(at)) <= MOST_WORDS):
        types, meanings = (set(map(read, layout.texts(at))) for read in (type_of, statuses.meaning))
        has_types = any(map(type_of, layout.texts("is_credit")))
        # Beside only unknown words, "Sale" is as likely a promotion.
        if "sale" in types and types != {"sale", None} and not has_types:
            layout = layout.taking(at, "is_credit")
        elif "completed" in meanings and None not in meanings and not layout.has("status"):
            text = f"{layout.shown(at)} is read as the status of a sale."
            layout = layout.taking(at, "status").noting(text, layout.answer("It is no status", KEEP, at))
    return layout
