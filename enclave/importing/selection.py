"""Which of an import's tables are used."""

from collections.abc import Collection, Mapping, Sequence

from enclave.base import formats
from enclave.importing.columns import evidence, kinds
from enclave.importing.columns.fields import AMOUNT_FIELDS, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.recognition import MissingColumn
from enclave.importing.log import Log, note
from enclave.ingest.decisions import Answer

OF_ORDERS = ("orders", "returns")
_OF_A_SALE = ("order_date", "quantity", *PRODUCT_FIELDS, *AMOUNT_FIELDS)
_MAIN_KINDS = (*OF_ORDERS, "products", "customers", "offers", "suppliers")


def usable(every: Sequence[Layout]) -> tuple[list[Layout], Log]:
    whole = [layout for layout in every if layout.kind != "unused" and not kinds.lacking(layout)]
    used, log = [], Log()
    for layout in every:
        name, lacking = layout.table.name, kinds.lacking(layout)
        # Beside the sheet with the data, a workbook often has sheets of sums.
        is_aside = any(other.table.file == layout.table.file for other in whole)
        # Shipments, payments and the like name an order, and say nothing of what was sold.
        says_nothing = layout.kind == "orders" and not layout.has(*_OF_A_SALE)
        if lacking and is_aside:
            log += note(f"{name} is not used: it has no {lacking}.")
        elif lacking and layout.kind != "orders":
            evidence.require_names(layout)
            raise MissingColumn(layout, lacking)
        elif layout.kind == "unused" or (says_nothing and len(every) > 1):
            text = f"{name} is not used: by its columns or its name, it holds no sales, products or customers."
            log += note(text, Answer("Read it as sales", {"kinds": {name: "orders"}}))
        else:
            used.append(layout)
            if layout.kind == "orders" and kinds.is_named_no_sales(layout):
                log += note(f"{name} is read as sales, though its name suggests something else.")
    if not any(layout.kind in _MAIN_KINDS for layout in used):
        raise MissingColumn(max(every, key=lambda layout: len(layout.every)), "order date or the product")
    return used, log


def still_needed(used: Sequence[Layout], prints: Mapping[str, str], seen: Collection[str]) -> tuple[list[Layout], Log]:
    """Drops duplicate tables, and order tables that were imported before, unless a new table must be joined to them."""
    by_content, log = {prints[layout.table.name]: layout for layout in used}, Log()
    if copies := [each.table.name for each in used if by_content[prints[each.table.name]] is not each]:
        log = note(f"{formats.several(copies, 'file')}: passed over, as another file has the same content.")
    distinct = list(by_content.values())
    of_orders = [layout for layout in distinct if layout.kind in OF_ORDERS]
    joined = len({(layout.has("order_date"), layout.has_product) for layout in of_orders}) > 1
    if joined and any(layout.table.name not in seen for layout in of_orders):
        return distinct, log
    return [layout for layout in distinct if not (layout.kind in OF_ORDERS and layout.table.name in seen)], log
