"""Checks the columns that were matched by name against what they hold."""

import re
from collections.abc import Collection

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.columns.fields import DATE, FIELDS, NAME, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Sample, mostly
from enclave.importing.values import dates, numbers, statuses

# Without these there is no amount, so a bad cell in them is for the operator to see.
_ESSENTIAL = ("quantity", "unit_price", "amount", "gross_amount", "price")
_SALUTATION = re.compile(r"(?i)(mr|mrs|ms|miss|dr|prof|herr|frau|mme|mlle|monsieur|madame|sra?|sig|dhr|mevr)\.?")


def checked(layout: Layout, sample: Sample, told_statuses: Collection[str]) -> Layout:
    """A column that plainly is something else is kept as it is. The operator has explained the `told_statuses`."""
    for field in filter(layout.is_guessed, list(layout.columns)):
        layout = _by_values(_best_filled(layout, sample, field), sample, field, told_statuses)
    # Net sales are net of refunds already.
    if layout.is_guessed("amount") and names.key(layout.title("amount")).startswith("net"):
        layout = layout.without(*filter(layout.is_guessed, ("refund", "returned_quantity")))
    # A bare date may be the day on which a product was added. It is a count's if products recur with other dates.
    is_bare = layout.is_titled("counted_on", DATE)
    if is_bare and not (layout.has("stock") and recur(layout, sample, layout.at("counted_on"))):
        layout = layout.without("counted_on")
    return _with_labels(layout, sample) if layout.kind == "orders" else layout


def recur(layout: Layout, sample: Sample, dated: int) -> bool:
    """Whether a product stands on several rows, with different dates."""
    which = [layout.at(field) for field in (*PRODUCT_FIELDS, "variant", "location") if layout.has(field)]
    return any(len({sample.rows[row][dated] for row in group}) > 1 for group in sample.groups(which))


def _best_filled(layout: Layout, sample: Sample, field: str) -> Layout:
    """A column that is empty, or says only whether there is stock, gives way to the next one named for its field."""
    texts = sample.texts(layout.at(field))
    may_be_flag = layout.is_titled(field, "in stock, en stock, available")
    if texts and not (may_be_flag and all(map(statuses.is_yes_or_no, texts))):
        return layout
    others = [at for at in layout.named(field) if at != layout.at(field) and sample.texts(at)]
    return layout.taking(others[0], field) if others else layout


def _by_values(layout: Layout, sample: Sample, field: str, told: Collection[str]) -> Layout:
    kind, at = FIELDS[field].type, layout.at(field)
    texts = sample.texts(at)
    if not texts or (field in _ESSENTIAL and at not in layout.loose):
        return layout
    if field == "refund" and all(map(statuses.is_yes_or_no, texts)) and not layout.has("returned"):
        return layout.taking(at, "returned")
    if kind == "status" and layout.is_titled(field, "estado, etat, stato"):
        is_status = any(names.key(word) in told or (len(word) > 2 and statuses.meaning(word)) for word in texts)
        return layout if is_status else layout.without(field) if layout.has("region") else layout.taking(at, "region")
    if kind == "flag":
        fits = all(statuses.is_yes_or_no(each) or statuses.meaning(each) for each in texts) or bool(sample.days(at))
        if not fits and field == "returned" and sample.is_whole(at) and not layout.has("returned_quantity"):
            return layout.taking(at, "returned_quantity")
    elif kind in numbers.PARSERS:
        are_numbers = (each and (each.unit != "%" or kind == "rate") for each in map(numbers.PARSERS[kind], texts))
        fits = all(are_numbers) if FIELDS[field].tentative else any(are_numbers)
    else:
        fits = kind != "date" or field == "order_date" or any(map(dates.parse, texts)) or bool(sample.days(at))
    if fits or field == "line_no" or FIELDS[field].also_kept:
        return layout if fits else layout.without(field)
    return layout.without(field).noting(
        f"{layout.shown(at)} holds {shown(texts[0])}, so it is not read as {shown(FIELDS[field].label)}."
    )


def _with_labels(layout: Layout, sample: Sample) -> Layout:
    """Any text fits these fields, but some is plainly another's."""
    # OK is a state code, not an order status.
    states = sample.texts(layout.at("region")) if layout.is_titled("region", "state") else []
    if mostly(len(word) > 2 and bool(statuses.meaning(word)) for word in states):
        layout = layout.without("region") if layout.has("status") else layout.taking(layout.at("region"), "status")
    if not layout.is_guessed("product"):
        return layout
    at = layout.at("product")
    counts = "items, products, line item, order line item" + ", item" * layout.has("sku", "product_id")
    if layout.is_titled("product", counts) and all(re.fullmatch(r"\d{1,3}", text) for text in sample.texts(at)):
        return layout.without("product")
    if layout.is_titled("product", "title, titel, titre") and any(map(_SALUTATION.fullmatch, sample.texts(at))):
        return layout.without("product")
    # A product keeps its name from line to line. Its buyers' names change.
    ids = [layout.at(field) for field in ("sku", "product_id") if layout.has(field)]
    if layout.is_titled("product", NAME) and mostly(
        len({sample.rows[row][at] for row in group}) > 1 for group in sample.groups(ids)
    ):
        return layout.without("product") if layout.has("customer_name") else layout.taking(at, "customer_name")
    return layout
