"""Notes the columns that look like money, a date, a count or a void flag and were not used, and the missing fields."""

from enclave.importing import names
from enclave.importing.columns import platforms
from enclave.importing.columns.fields import KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.values import numbers, statuses

_MOST_NAMED = 8
# By the kind of table and what a column looks like: the field that it could fill, and the words on the button.
_REMEDIES = {
    ("orders", "a flag"): ("cancelled", "cancels a line"),
    ("orders", "a count"): ("quantity", "is the quantity"),
    ("products", "a count"): ("stock", "is the stock"),
    ("products", "money"): ("price", "is the price"),
}


def noted(layout: Layout) -> Layout:
    layout, texts = _with_unused_noted(layout), layout.sample.texts
    if layout.kind == "orders" and not layout.has(*PRODUCT_FIELDS, "order_id") and any(map(texts, layout.free)):
        layout = layout.noting("no column is read as the product.")
    if layout.kind == "products":
        wanted = {"price": "price", "stock": "stock"} | ({"product": "names"} if layout.has("price") else {})
        lacking = [what for field, what in wanted.items() if not any(map(texts, layout.columns.get(field, ())))]
        layout = layout.noting(f"it gives no {' and no '.join(lacking)}.") if lacking else layout
    return layout


def _with_unused_noted(layout: Layout) -> Layout:
    # Tax and shipping enter no figure, unless they are taken off a platform's totals.
    idle = [KEEP] if layout.platform.includes_charges else [KEEP, "tax", "shipping"]
    rules = platforms.rules(layout.kind, layout.platform)
    used_by_rules = {key for rule in rules for column in rule.when for key in names.keys(column)}
    found: dict[str, list[int]] = {}
    for at, name in enumerate(layout.table.header):
        is_unused = layout.field_of(at) in idle and at not in layout.chosen and names.key(name) not in used_by_rules
        if is_unused and (what := _looks_like(layout, at)):
            found.setdefault(what, []).append(at)
    listed, remedies = [], []
    for what, columns in found.items():
        first = columns[:_MOST_NAMED]
        listed.append(f"{', '.join(map(layout.shown, first))}{' and more' * (first != columns)} ({what})")
        field, label = _REMEDIES.get((layout.kind, what), ("", ""))
        if field == "cancelled" or (field and not layout.has(field)):
            remedies += [layout.answer(f"{layout.shown(at)} {label}", field, at) for at in first]
    return layout.noting(f"not used in any figure: {'; '.join(listed)}.", *remedies) if found else layout


def _looks_like(layout: Layout, at: int) -> str | None:
    sample, texts = layout.sample, layout.sample.texts(at)
    is_yes_or_no = all(map(statuses.is_yes_or_no, texts))
    # A reason or a date that only some rows have works as a flag too.
    if layout.says(at, "void") and (is_yes_or_no or not (sample.figures(at) or all(row[at] for row in sample.rows))):
        return "a flag" if any(text.lower() not in statuses.NO for text in texts) else None
    if sample.days(at, layout.says(at, "date")):
        return "a date"
    if layout.says(at, "code") or not any(sample.figures(at)):
        return None
    if layout.says(at, "count") and sample.is_whole(at):
        return None if is_yes_or_no else "a count"
    has_sign = (number := numbers.parse(texts[0])) and number.unit not in ("", "%")
    return "money" if has_sign or layout.says(at, "money") else None
