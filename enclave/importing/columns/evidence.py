"""Takes a layout from what its header suggests to what its values bear out. Raises `Unsettled` where they cannot."""

from collections.abc import Collection, Sequence

from enclave.importing.columns import contents, kinds, meanings, money, order_date, unused
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.columns.figures import SampledSales
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.recognition import MissingColumn
from enclave.importing.columns.samples import Sample

_OF_LINES = (
    *(money.without_sums, money.by_multiplying, money.by_names, money.beside_prices, meanings.of_totals),
    *(meanings.of_prices, meanings.of_amounts, money.one_piece_each, meanings.of_discounts, meanings.of_costs),
)
_OF_HEADERS = (money.without_sums, meanings.of_discounts)


def settled(layout: Layout, sample: Sample, every: Sequence[Layout], told_statuses: Collection[str]) -> Layout:
    """`every` has the layouts of the whole import."""
    layout = contents.checked(layout, sample, told_statuses)
    if layout.kind == "orders":
        related = [each for each in every if each.kind == "orders" and each.has("order_id")]
        related = [each for each in related if each.table.header != layout.table.header and layout.has("order_id")]
        is_header = not layout.has(*PRODUCT_FIELDS) and any(each.has(*PRODUCT_FIELDS) for each in related)
        is_dated_elsewhere = any(each.has("order_date") for each in related)
        layout = order_date.settled(layout, sample, is_dated_elsewhere)
        kinds.require_sales(layout, sample)
        if not (layout.has("order_date") or related):
            beside = " (order lines need their orders beside them)"
            raise MissingColumn(layout, "order date" + beside * layout.has("order_id"))
        for step in [meanings.of_discounts] if layout.platform else _OF_HEADERS if is_header else _OF_LINES:
            layout = step(SampledSales(layout, sample))
    return unused.told(layout, sample) if layout.kind in ("orders", "products", "offers") else layout
