"""Confirms or corrects a layout by the table's values. Raises `Unsettled` to ask where they prove nothing."""

import re
from collections.abc import Collection, Sequence

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.columns import extras, kinds, money, product_figures
from enclave.importing.columns.fields import FIELDS, GROUPS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.importing.columns.money import refunds
from enclave.importing.columns.recognition import MissingColumn
from enclave.importing.columns.samples import mostly
from enclave.importing.values import dates, numbers, statuses


def settled(layout: Layout, every: Sequence[Layout], known_statuses: Collection[str]) -> Layout:
    """`every` has the layouts of the whole import."""
    layout = _checked(layout, known_statuses)
    if layout.kind == "orders":
        others = (each for each in every if each.kind == "orders" and each.table.header != layout.table.header)
        related = [each for each in others if each.has("order_id") and layout.has("order_id")]
        lines = next((each for each in related if each.has_product and not layout.has_product), None)
        kinds.require_sales(layout)
        if layout.is_guessed("order_date") or not layout.has("order_date"):
            layout = _with_order_date(layout, any(each.has("order_date") for each in related))
        if not (layout.has("order_date") or related):
            beside = " (order lines need their orders beside them)"
            raise MissingColumn(layout, "order date" + beside * layout.has("order_id"))
        layout = money.settled(_with_bare_name(layout), lines)
    elif layout.kind == "products" and not layout.platform:
        layout = product_figures.with_sole_candidates(product_figures.with_sellable_stock(layout))
    return extras.noted(layout) if layout.kind in ("orders", "products", "offers") else layout


def with_types_of_entry(layout: Layout) -> Layout:
    """Finds, by their values, the columns that say whether a row is a sale: the type of entry, and the status."""
    if layout.kind != "orders" or layout.platform:
        return layout
    open_columns = [*layout.free, *layout.guessed("returned", "refund")]
    for at in (at for at in open_columns if 0 < len(layout.texts(at)) <= statuses.MOST_WORDS):
        types, states = (set(map(read, layout.texts(at))) for read in (statuses.type_of, statuses.meaning))
        # "Sale" beside only unknown words may be a promotion, and "Invoice" beside "Transfer" a way to pay.
        if (
            "sale" in types
            and (types != {"sale", None} or layout.says(at, "refund"))
            and not layout.says(at, "way_to_pay")
        ):
            is_chosen = layout.has("is_credit") and not layout.is_guessed("is_credit")
            if not (is_chosen or any(map(statuses.type_of, layout.texts("is_credit")))):
                layout = layout.taking(at, "is_credit")
        elif None not in states and not layout.has("payment_status") and _may_be_status(layout, at, states):
            text = f"{layout.shown(at)} is read as the status of a sale."
            layout = layout.taking(at, "payment_status").noting(text, layout.answer("It is no status", KEEP, at))
    return layout


def _may_be_status(layout: Layout, at: int, states: Collection[str | None]) -> bool:
    """Beside the order's status, a line's or a parcel's matters only if it undoes a sale."""
    if not layout.has("status"):
        return "completed" in states
    return at in layout.named("status") and ("cancelled" in states or "returned" in states)


def require_names(layout: Layout) -> None:
    """Where products have no name or SKU, asks about the unknown columns whose text tells the rows apart."""
    rows, known = layout.sample.rows, layout.indexes(*PRODUCT_FIELDS)
    if layout.kind != "products" or layout.platform or all(any(row[at] for at in known) for row in rows):
        return
    fewest = len(rows) if known else len(rows) // 2 + 1
    if found := [at for at in layout.free if len(layout.texts(at)) >= fewest and not layout.figures(at)]:
        raise layout.which("the product's name", "product", found, layout.answer("None of these", KEEP, *found))


def _with_order_date(layout: Layout, is_dated_elsewhere: bool) -> Layout:
    """Takes the best-named column that holds dates. Others are asked about, except the only date of plain sales."""
    days = layout.sample.days
    named = best_named({at: rank for at, rank in layout.named("order_date").items() if days(at, True)})
    others = [at for at in layout.free if not layout.says(at, "other_event") and days(at, layout.says(at, "date"))]
    of_returns = [at for at in others if layout.says(at, "returned") and not layout.says(at, "order")]
    named = named or (of_returns if kinds.is_named_returns(layout) else [])
    rivals = [at for at in others if at not in of_returns and not is_dated_elsewhere]
    # A day of creation that never varies is the day on which older sales were loaded.
    is_load = all(layout.says(at, "record_date") and len({*days(at, True)}) == 1 for at in named)
    named = [] if is_load and any(len({*days(at, True)} - {None}) > 1 for at in rivals) else named
    rivals = named or rivals
    if not rivals:
        # A "Date" with unreadable cells stays, so that they are reported. A "Month" without its year is no date.
        return layout if layout.says("order_date", "whole_date") else layout.without("order_date")
    # Beside dates that vary, a column with one day throughout is the day of the export.
    different = {tuple(days(at, True)): at for at in reversed(rivals)}
    varying = [at for cells, at in different.items() if len(set(filter(None, cells))) > 1] or [*different.values()]
    dated = layout.taking(varying[0], "order_date")
    if len(varying) > 1 or not (named or (dated.says("order_date", "date") and kinds.is_plainly_sales(dated))):
        raise layout.which("the day of the sale", "order_date", sorted(varying))
    return dated if named else dated.noting(f"{dated.shown('order_date')} is read as the day of the sale.")


def _checked(layout: Layout, known_statuses: Collection[str]) -> Layout:
    """Drops or changes each guess that the values contradict. The operator has explained the `known_statuses`."""
    for field in filter(layout.is_guessed, list(layout.columns)):
        layout = _best_filled(layout, field)
        layout = _by_values(layout, field, known_statuses) if layout.has(field) else layout
    # A bare "Date" may be the day on which a product was added. It dates a count only if products recur on other days.
    is_bare = layout.is_titled("counted_on", "date")
    if is_bare and not (layout.has("stock") and layout.recurring("counted_on")):
        layout = layout.without("counted_on")
    return _with_text_checked(layout) if layout.kind == "orders" else layout


def _best_filled(layout: Layout, field: str) -> Layout:
    """Takes the next column if the field's is empty, says only whether there is stock, or is a sale price with gaps."""
    texts, rows, own = layout.texts(field), layout.sample.rows, layout.at(field)
    is_sale_price = field == "price" and layout.is_titled(field, "sale_price")
    is_offer = is_sale_price and texts and not all(row[own] for row in rows)
    is_question = field == "stock" and layout.title(field).endswith("?")
    is_yes_or_no = (is_question or layout.is_titled(field, "in_stock")) and all(map(statuses.is_yes_or_no, texts))
    if texts and not (is_offer or is_yes_or_no):
        return layout
    others = (at for at in layout.named(field) if at != own and layout.texts(at))
    better = [at for at in others if not is_offer or all(row[at] for row in rows)]
    if better:
        return layout.taking(better[0], field)
    return layout.without(field) if is_question and texts else layout


def _by_values(layout: Layout, field: str, known_statuses: Collection[str]) -> Layout:
    kind, at, sample, texts = FIELDS[field].type, layout.at(field), layout.sample, layout.texts(field)
    is_switch = all(text.isalpha() and statuses.is_yes_or_no(text) for text in texts)
    may_go = (field == "amount" and is_switch) or (field == "quantity" and bool(layout.figures("amount")))
    may_go |= kind == "money" and bool(sample.days(at))
    if not texts or (field in GROUPS["essential"] and not may_go):
        return layout
    if _is_lost_id(layout, field):
        return layout.without(field).noting(
            f"{layout.shown(at)} is not used: a spreadsheet has rounded its digits away."
        )
    if field == "refund" and refunds.are_pieces(layout):
        return layout.moving(field, "returned_quantity")
    if field == "refund" and all(map(statuses.is_yes_or_no, texts)) and not layout.has("returned"):
        return layout.taking(at, "returned")
    if field == "refund" and all(map(_is_status, texts)):
        return layout.moving(field, "payment_status")
    if kind == "status" and layout.is_titled(field, "status_or_state"):
        is_status = any(names.key(text) in known_statuses or _is_status(text) for text in texts)
        return layout if is_status else layout.moving(field, "region")
    if kind == "flag":
        are_dates = bool(sample.days(at, layout.says(at, "date")))
        fits = are_dates or all(statuses.is_yes_or_no(each) or statuses.meaning(each) for each in texts)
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


def _is_lost_id(layout: Layout, field: str) -> bool:
    """Whether ids look like 1.23E+12, and another column tells the same things apart."""
    others = {"customer_id": ("email", "customer_name"), "product_id": ("sku",)}.get(field, ())
    is_covered = any(all(row[at] for row in layout.sample.rows) for at in layout.indexes(*others))
    return is_covered and any(re.fullmatch(names.entry("cell.rounded_id"), text) for text in layout.texts(field))


def _is_status(text: str) -> bool:
    """Two letters, such as OK, are a state's code and not an order status."""
    return len(text) > 2 and bool(statuses.meaning(text))


def _with_text_checked(layout: Layout) -> Layout:
    """Any text fits a region or a product, so these are checked for values that belong to another field."""
    if layout.is_titled("region", "state") and mostly(map(_is_status, layout.texts("region"))):
        layout = layout.moving("region", "status")
    if not layout.is_guessed("product"):
        return layout
    sample, at, ids = layout.sample, layout.at("product"), layout.indexes("sku", "product_id")
    may_count = layout.is_titled("product", "items") or (ids and layout.is_titled("product", "item"))
    if may_count and all(re.fullmatch(r"\d{1,3}", text) for text in sample.texts(at)):
        return layout.without("product")
    if layout.is_titled("product", "title") and any(names.matches("cell.salutation", t) for t in layout.texts(at)):
        return layout.without("product")
    # A "Name" that differs between the lines of one SKU is the buyer's.
    is_buyers = layout.is_titled("product", "name") and sample.varies(at, ids)
    return layout.moving("product", "customer_name") if is_buyers else layout


def _with_bare_name(layout: Layout) -> Layout:
    """A bare "Name" beside a quantity is a product's if it keeps to the product's id. Where nothing tells, asks."""
    if not (layout.is_titled("customer_name", "name") and layout.has("quantity")) or layout.has("product"):
        return layout
    if not layout.has(*PRODUCT_FIELDS, "email", "phone", "address"):
        text = "could name products or customers."
        raise layout.asking_about("customer_name", text, product="Products", customer_name="Customers")
    sample, at, ids = layout.sample, layout.at("customer_name"), layout.indexes(*PRODUCT_FIELDS)
    is_proven = ids and (len(sample.groups(ids)) > 1 or sample.varies(at, layout.indexes("order_id")))
    return layout.moving("customer_name", "product") if is_proven and not sample.varies(at, ids) else layout
