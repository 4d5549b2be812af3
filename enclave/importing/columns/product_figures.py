"""Settles which columns of a product file are its price and its stock."""

from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import mostly
from enclave.importing.values import statuses


def with_sellable_stock(layout: Layout) -> Layout:
    """What is available counts before what is on hand. It is without the committed units already."""
    if layout.has("stock") and not layout.is_guessed("stock"):
        return layout
    for at in [*layout.indexes("stock"), *_numbers(layout, "available", "no_stock")]:
        pairs = zip(layout.figures(at), layout.figures("stock"), strict=False)
        if layout.says(at, "available") and not mostly(free > held for free, held in pairs if free and held):
            return layout.taking(at, "stock").without(*filter(layout.is_guessed, ["committed"]))
    return layout


def with_sole_candidates(layout: Layout) -> Layout:
    """Without a usual name for the price or the stock, takes the only column that has a word for it."""
    for field in ("price", "stock"):
        if not layout.has(field) and len(found := _numbers(layout, field, f"no_{field}")) == 1:
            text = f"{layout.shown(found[0])} is read as the {field}."
            layout = layout.taking(found[0], field).noting(text, layout.answer("It is not", KEEP, found[0]))
    return layout


def _numbers(layout: Layout, word: str, but_not: str) -> list[int]:
    named = (at for at in layout.free if layout.says(at, word) and not layout.says(at, but_not))
    named = (at for at in named if not (layout.says(at, "code") or layout.says(at, "date")))
    return [at for at in named if layout.figures(at) and not all(map(statuses.is_yes_or_no, layout.texts(at)))]
