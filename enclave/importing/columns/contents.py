"""Checks the columns that were matched by name against their values."""

import re
from collections.abc import Collection

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.columns.fields import FIELDS, GROUPS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import mostly
from enclave.importing.values import dates, numbers, statuses


def checked(layout: Layout, known_statuses: Collection[str]) -> Layout:
    """Drops or changes each guess that the values contradict. The operator has explained the `known_statuses`."""
    for field in filter(layout.is_guessed, list(layout.columns)):
        layout = _by_values(_best_filled(layout, field), field, known_statuses)
    # Net sales have had refunds taken off already.
    if layout.is_guessed("amount") and names.key(layout.title("amount")).startswith("net"):
        layout = layout.without(*filter(layout.is_guessed, ("refund", "returned_quantity")))
    # A bare "Date" may be the day on which a product was added. It dates a count only if products recur on other days.
    is_bare = layout.is_titled("counted_on", "date")
    if is_bare and not (layout.has("stock") and layout.recurring(layout.at("counted_on"))):
        layout = layout.without("counted_on")
    return _with_text_checked(layout) if layout.kind == "orders" else layout


def _best_filled(layout: Layout, field: str) -> Layout:
    """If the field's column is empty, or says only whether there is stock, takes the next one named for the field."""
    texts = layout.sample.texts(layout.at(field))
    may_be_flag = layout.is_titled(field, "in_stock")
    if texts and not (may_be_flag and all(map(statuses.is_yes_or_no, texts))):
        return layout
    others = [at for at in layout.named(field) if at != layout.at(field) and layout.sample.texts(at)]
    return layout.taking(others[0], field) if others else layout


def _by_values(layout: Layout, field: str, known_statuses: Collection[str]) -> Layout:
    kind, at, sample = FIELDS[field].type, layout.at(field), layout.sample
    texts = sample.texts(at)
    if not texts or field in GROUPS["essential"]:
        return layout
    if field == "refund" and all(map(statuses.is_yes_or_no, texts)) and not layout.has("returned"):
        return layout.taking(at, "returned")
    if kind == "status" and layout.is_titled(field, "status_or_state"):
        is_status = any(names.key(text) in known_statuses or _is_status(text) for text in texts)
        return layout if is_status else layout.moving(field, "region")
    if kind == "flag":
        fits = all(statuses.is_yes_or_no(each) or statuses.meaning(each) for each in texts) or bool(sample.days(at))
        if not fits and field == "returned" and sample.is_whole(at) and not layout.has("returned_quantity"):
            return layout.taking(at, "returned_quantity")
    elif kind in numbers.PARSERS:
        are_numbers = (each and (each.unit != "%" or kind == "rate") for each in map(numbers.PARSERS[kind], texts))
        fits = all(are_numbers) if FIELDS[field].tentative else any(are_numbers)
    else:
        fits = kind != "date" or any(map(dates.parse, texts)) or bool(sample.days(at))
    if fits or field == "line_no" or FIELDS[field].also_kept:
        return layout if fits else layout.without(field)
    text = f"{layout.shown(at)} holds {shown(texts[0])}, so it is not read as {shown(FIELDS[field].label)}."
    return layout.without(field).noting(text)


def _is_status(text: str) -> bool:
    """Two letters, such as OK, are a state's code and not an order status."""
    return len(text) > 2 and bool(statuses.meaning(text))


def _with_text_checked(layout: Layout) -> Layout:
    """Any text fits a region or a product, so these are checked for values that belong to another field."""
    sample = layout.sample
    if layout.is_titled("region", "state") and mostly(map(_is_status, sample.texts(layout.at("region")))):
        layout = layout.moving("region", "status")
    if not layout.is_guessed("product"):
        return layout
    at, ids = layout.at("product"), layout.indexes("sku", "product_id")
    may_count = layout.is_titled("product", "items") or (ids and layout.is_titled("product", "item"))
    if may_count and all(re.fullmatch(r"\d{1,3}", text) for text in sample.texts(at)):
        return layout.without("product")
    is_title = layout.is_titled("product", "title")
    if is_title and any(names.matches("cell.salutation", text) for text in sample.texts(at)):
        return layout.without("product")
    # A "Name" that differs between the lines of one SKU is the buyer's.
    varies = (len({sample.rows[row][at] for row in group}) > 1 for group in sample.groups(ids))
    is_buyers = layout.is_titled("product", "name") and mostly(varies)
    return layout.moving("product", "customer_name") if is_buyers else layout
