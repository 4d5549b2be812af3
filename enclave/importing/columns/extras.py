"""The columns that are not a field: which are kept, under what names, and notes on those that look important."""

from collections.abc import Collection, Sequence

from enclave.importing import names
from enclave.importing.columns import platforms
from enclave.importing.columns.fields import FIELDS, KEEP, PRODUCT_FIELDS, REMEDIES
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.candidates import discount_field, is_unnamed
from enclave.importing.columns.money.second_discounts import is_percent, percent_field
from enclave.importing.columns.samples import mostly, times
from enclave.importing.log import Log, note
from enclave.importing.values import statuses
from enclave.ingest.decisions import Answer
from enclave.store import columns

_TAKEN = columns.IDS | columns.PERSONAL | columns.STANDARD["orders"] | columns.STANDARD["customers"] | {"id", "rowid"}
_MOST_NAMED = 8


def is_kept(layout: Layout, at: int) -> bool:
    field = layout.field_of(at)
    also = FIELDS[field].also_kept if field in FIELDS else field == KEEP
    is_noise = layout.platform.is_noise(layout.title(at))
    return not is_noise and (also or (layout.kind == "orders" and field in ("variant", "category_id")))


def column_name(layout: Layout, at: int, taken: Collection[str]) -> str:
    """A snake_case name that needs no quotes, and that neither the store nor another extra column has."""
    name = names.snake_case(layout.title(at)) or "column"
    if (name in _TAKEN and (layout.kind == "orders" or name != "source")) or name[0].isdigit():
        name = f"source_{name}"
    return next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}_{n}") not in taken)


def till_columns(layout: Layout) -> list[int]:
    """The columns that say where an order was taken. A platform needs none: its order numbers are unique."""
    every = layout.every if layout.kind == "orders" and not layout.platform else ()
    return [at for at in every if layout.field_of(at) == KEEP and layout.says(at, "till")]


def looks_personal(name: str) -> bool:
    return names.matches("header.personal", names.spaced(name))


def noted(layout: Layout) -> Layout:
    """Notes the unused columns that look like money, a date, a count or a void flag, and a missing product."""
    layout = _with_unused_noted(layout)
    if layout.kind == "orders" and not layout.has(*PRODUCT_FIELDS, "order_id") and any(map(layout.texts, layout.free)):
        return layout.noting("no column is read as the product.")
    return layout


def about_gaps(every: Sequence[Layout], needs_prices: bool) -> Log:
    """What each product file does not give. A stock count `needs_prices` only for products that are new."""
    log, are_joined = Log(), any(layout.has("parent_id") for layout in every)
    for layout in every:
        wanted = {"price": "price", "stock": "stock"} | ({"product": "names"} if layout.has("price") else {})
        sources = every if are_joined else [layout]
        gaps = [what for field, what in wanted.items() if not any(_gives(each, field) for each in sources)]
        if gaps and (gaps != ["price"] or needs_prices):
            log += note(f"{layout.table.name}: it gives no {' and no '.join(gaps)}.")
    return log


def _gives(layout: Layout, field: str) -> bool:
    return any(map(layout.texts, layout.columns.get(field, ())))


def _with_unused_noted(layout: Layout) -> Layout:
    found: dict[str, list[int]] = {}
    for at in _unused(layout):
        if what := _looks_like(layout, at):
            found.setdefault(what, []).append(at)
    listed, remedies = [], []
    for what, every in found.items():
        first = every[:_MOST_NAMED]
        listed.append(f"{', '.join(map(layout.shown, first))}{' and more' * (first != every)} ({what})")
        remedies += _remedies(layout, what, every)
    return layout.noting(f"not used in any figure: {'; '.join(listed)}.", *remedies) if found else layout


def _unused(layout: Layout) -> list[int]:
    idle = (KEEP, "tax", "shipping")
    rules = platforms.rules(layout.kind, layout.platform)
    in_rules = names.find(layout.table.header, ",".join(column for rule in rules for column in rule.when))
    # A later column of prices, such as a sale price, counts only where the first is empty.
    prices = layout.columns.get("price", ())[1:]
    outranked = [at for at in prices if any(times(layout.figures(at), layout.figures("price")))]
    used = layout.chosen.union(in_rules)
    return [at for at in layout.every if at in outranked or (layout.field_of(at) in idle and at not in used)]


def _remedies(layout: Layout, what: str, unused: list[int]) -> list[Answer]:
    """Offers the columns as the field that they look like, unless their headers name something else."""
    field, label = REMEDIES[layout.kind].get(what, ("", ""))
    if field == "discount" and discount_field(layout):
        fields = {at: percent_field(layout, at) if is_percent(layout, at) else "coupon" for at in unused}
        return [layout.answer(f"Take {layout.shown(at)} off as well", fields[at], at) for at in unused]
    if not field or (layout.has(field) and field != "cancelled" and (field != "price" or layout.platform)):
        return []
    if f"no_{field}" in names.VOCABULARY["header"]:
        unused = [at for at in unused if not layout.says(at, f"no_{field}")]
    found = [layout.answer(f"{layout.shown(at)} {label}", field, at) for at in unused[:_MOST_NAMED]]
    if field == "stock" and unused[1:] and not layout.platform:
        found.insert(0, layout.answer("Each is the stock at one location", "location_stock", *unused))
    return found


def _looks_like(layout: Layout, at: int) -> str | None:
    sample, texts = layout.sample, layout.texts(at)
    is_yes_or_no = all(map(statuses.is_yes_or_no, texts))
    # A reason or a date that only some rows have works as a flag too.
    if layout.says(at, "void") and (is_yes_or_no or not (layout.figures(at) or all(row[at] for row in sample.rows))):
        return "a flag" if any(text.lower() not in statuses.NO for text in texts) else None
    may_be_status = layout.kind == "orders" and not layout.platform and len(texts) <= statuses.MOST_WORDS
    known = list(filter(None, map(statuses.meaning, texts))) if may_be_status else []
    if {"cancelled", "returned"}.intersection(known) and 2 * len(known) >= len(texts):
        return "a status"
    has_cents = mostly(names.matches("cell.cents", text) for text in texts) and not layout.says(at, "other_number")
    if layout.says(at, "code") and not (has_cents or layout.says(at, "date")):
        return None
    if sample.days(at, layout.says(at, "date")):
        return "a date"
    if not any(sample.figures(at)):
        return None
    is_home_made = layout.kind == "orders" and not layout.platform and at in layout.free
    if is_home_made and not (layout.says(at, "count") or layout.says(at, "price")):
        for each in (each for each in ("discount", "refund") if layout.says(at, each)):
            return f"a {each}"
    if layout.says(at, "count") and sample.is_whole(at):
        return None if is_yes_or_no else "a count"
    if (sample.has_currency(at) or has_cents or layout.says(at, "money")) and not layout.says(at, "no_money"):
        return "money"
    # A list of products with neither stock nor price may have a column of stock under each location's name.
    if layout.kind == "products" and not (layout.has("stock", "price") or is_yes_or_no):
        return None if names.matches("attribute.describes_goods", names.snake_case(layout.title(at))) else "a count"
    # Under a shop's own word, such as "DF" for a delivery fee, any figure of a sale may matter.
    is_unknown = is_home_made and is_unnamed(layout, at)
    return "a number" if is_unknown and not (is_yes_or_no or layout.says(at, "no_money")) else None
