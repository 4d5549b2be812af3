"""The columns of the Products view, and which of them each tab shows."""

from dataclasses import dataclass

from enclave.ui.products.catalogue_facts import CatalogueFacts
from enclave.ui.products.rows import Tab
from enclave.ui.table import Row, TableColumn, TagColumn, TrendColumn
from enclave.ui.widgets import Tone

_INDENT = "\N{EM SPACE}" * 2


@dataclass(frozen=True)
class _NameColumn(TableColumn):
    def cell(self, row: Row, currency: str | None) -> str:
        """A variant is indented, and does not repeat the name above it."""
        name = super().cell(row, currency)
        return _INDENT + name.removeprefix(f"{row['parent']} - ") if row["is_variant"] else name


def _alarm(product: Row) -> Tone | None:
    return None if not product["needs_attention"] else "bad" if product["status"] == "Out" else "warn"


def _loss(product: Row) -> Tone | None:
    return "bad" if product["margin"] < 0 else None


COLUMNS = (
    _NameColumn("name", "Product"),
    TableColumn("product_id", "SKU"),
    TableColumn("category", "Category"),
    TableColumn("supplier", "Supplier"),
    TableColumn("units", "Units", "number", 56),
    TableColumn("revenue", "Revenue", "money", 80),
    TableColumn("margin", "Margin", "money", 70, _loss),
    TableColumn("margin_share", "Margin %", "percent", 60, _loss),
    TrendColumn("trend", "Trend", width=72),
    TagColumn("status", "Status", width=80, tone=_alarm),
    TableColumn("stock", "Stock", "number", 56),
    TableColumn("on_order", "On order", "number", 56),
    TableColumn("level", "Reorder level", "number", 56),
    TableColumn("days_of_cover", "Days left", "number", 56),
    TableColumn("last_sold", "Last sold", "day", 96),
    TableColumn("stock_value", "Stock value", "money", 80),
    TableColumn("unit_cost", "Cost", "money", 70),
    TableColumn("price", "Price", "money", 70),
)
# For each tab, the columns that it always shows, and those that are added in order while there is room.
_TABS: dict[Tab, tuple[str, str]] = {
    "Sales": ("name units revenue margin trend last_sold", "stock_value price margin_share product_id category"),
    "Stock": (
        "name status stock days_of_cover stock_value price",
        "on_order last_sold supplier product_id unit_cost level",
    ),
}
# What a shop may lack, and the columns that are then empty.
_NEEDED_FOR = {
    "suppliers": ("supplier",),
    "costs": ("unit_cost",),
    "stock counts": ("status", "stock", "level", "days_of_cover", "stock_value"),
}
EXPORTED = tuple(
    TableColumn(name, name)
    for name in (
        "product_id name category supplier price unit_cost stock counted_on reorder_level on_order lead_time_days "
        "pack_size status daily_rate days_of_cover proposed_level suggested_quantity "
        "parent units revenue margin last_sold stock_value"
    ).split()
)


def arrangement(tab: Tab, facts: CatalogueFacts) -> tuple[list[str], list[str]]:
    """The columns to leave out, and those that are shown only where there is room."""
    always, extras = (names.split() for names in _TABS[tab])
    blank = [name for lack in facts.missing for name in _NEEDED_FOR.get(lack, ())]
    blank += ["category"] * (not facts.categories) + ["margin", "margin_share"] * (not facts.has_margins)
    return [each.name for each in COLUMNS if each.name in blank or each.name not in (*always, *extras)], extras
