"""Lays a table out from its header: as chosen, as remembered, by its platform, or by usual names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.choices import EVERY_TABLE, Choices, Kind
from enclave.importing.columns import kinds, matching, platforms
from enclave.importing.columns.fields import ALIASES, CUSTOMER_FIELDS, DISCOUNT_FIELDS, FIELDS, KEEP, SKIP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Sample
from enclave.importing.read.tables import Table


def lay_out(table: Table, sample: Sample, choices: Choices, remembered: Choices, alone: bool) -> Layout:
    """A table that is `alone` is not left unused because of its name."""
    chosen = remembered.columns | chosen_for(table, choices)
    platform = platforms.recognise(table.header)
    kind = choices.kinds.get(table.name) or choices.kinds.get(EVERY_TABLE) or remembered.kinds.get(EVERY_TABLE)
    if platform and kind in (None, platform.kind):
        columns = matching.by_platform(table.header, platform)
        return _with_chosen(Layout(table, sample, platform.kind, columns, platform, kind_is_given=True), chosen)
    readings = {
        each: _with_chosen(Layout(table, sample, each, matching.by_usual_names(table.header, each)), chosen)
        for each in get_args(Kind)
    }
    readings["orders"] = _with_real_date(readings["orders"])
    # Beside dates and no ids, a "Saldo" is a bank account's, and its texts name payers.
    goods = readings["products"]
    if (
        goods.is_titled("stock", "balance")
        and readings["orders"].has("order_date")
        and not goods.has("sku", "product_id")
    ):
        readings["products"] = goods.without("stock")
    return _by_context(replace(readings[kind or kinds.guess(readings, alone)], kind_is_given=bool(kind)))


def chosen_for(table: Table, choices: Choices) -> dict[str, str]:
    """The operator's fields for this table's columns, by the columns' names."""
    found: dict[str, str] = {}
    for qualified in (False, True):
        for given, field in choices.columns.items():
            if given.startswith(f"{table.name}:") == qualified:
                column = given.removeprefix(f"{table.name}:")
                alike = [name for name in table.header if names.key(name) == names.key(column)]
                found |= dict.fromkeys([column] if column in table.header else alike[:1], field)
    return found


def require_known(tables: Sequence[Table], choices: Choices) -> None:
    """Refuses choices that name a field, a column or a file that does not exist."""
    known = {*FIELDS, KEEP, SKIP, *(alias for aliases in ALIASES.values() for alias in aliases)}
    for column, field in choices.columns.items():
        if field not in known:
            raise EnclaveError(f"{shown(field)} is not a field. The fields are: {', '.join([*FIELDS, KEEP, SKIP])}.")
        if not any(chosen_for(table, Choices(columns={column: field})) for table in tables):
            there = "; ".join(f"{table.name} has {_listed(table)}" for table in tables[:5])
            raise EnclaveError(f"No file has a column {shown(column)}. {there}.")
    for name in choices.kinds.keys() - {EVERY_TABLE, *(table.name for table in tables)}:
        raise EnclaveError(f"No file is called {shown(name)}. The first is {tables[0].name}.")


class MissingColumn(EnclaveError):
    """`cause` is the message without the command line's remedy."""

    def __init__(self, layout: Layout, what: str) -> None:
        self.cause = (
            f"{layout.table.name} has no column that Enclave recognises as the {what}. Its columns are "
            f"{_listed(layout.table)}. Orders need a date, and an amount or a price; products need a name or a SKU."
        )
        super().__init__(
            f"{self.cause} Say which is which with --map COLUMN=FIELD, using fields such as order_date, amount, "
            "quantity, unit_price, order_id, product_id and product. --as products reads a stock list."
        )


def _listed(table: Table) -> str:
    return ", ".join(map(shown, table.header[:40])) + (" and more" if table.header[40:] else "")


def _with_chosen(layout: Layout, chosen: Mapping[str, str]) -> Layout:
    header, aliases = layout.table.header, ALIASES.get(layout.kind, {})
    wanted = {header.index(name): aliases.get(field, field) for name, field in chosen.items() if name in header}
    wanted = {at: field for at, field in wanted.items() if field not in FIELDS or FIELDS[field].belongs_to(layout.kind)}
    named: matching.Columns = {}
    for at, field in (each for each in wanted.items() if each[1] in FIELDS):
        adds_up = FIELDS[field].adds_up or chosen[header[at]] in ("amount_part", "location_stock")
        named[field] = tuple(sorted([*named.get(field, ()), at])) if adds_up else (at,)
    # A SKU outranks a product id, so a guessed one must not override the id that the operator chose.
    displaced = {"sku"} if "product_id" in named else set()
    guessed = {
        field: left
        for field, columns in layout.columns.items()
        if field not in displaced and (left := tuple(at for at in columns if at not in wanted))
    }
    skipped = frozenset(at for at, field in wanted.items() if field == SKIP)
    return replace(layout, columns=guessed | named, skipped=skipped, chosen=frozenset(wanted))


def _with_real_date(layout: Layout) -> Layout:
    """A "Tag" may hold keywords, and a "Day" weekdays. Such a column must not make a table one of sales."""
    if not layout.is_guessed("order_date") or layout.says("order_date", "whole_date") or layout.titled("year"):
        return layout
    dated = [at for at in layout.named("order_date") if layout.sample.days(at, True) or not layout.texts(at)]
    return _filling(layout.without("order_date"), "order_date", dated)


def _by_context(layout: Layout) -> Layout:
    """Settles the headers whose meaning depends on which other columns the table has."""
    if layout.kind == "orders":
        layout = _with_money(_with_references(layout))
    if layout.kind in ("products", "offers"):
        layout = _with_codes(layout)
    # "Lager" and "Magazzino" are the stock in WooCommerce's exports, and a warehouse everywhere else.
    if layout.has("parent") and layout.is_titled("location", "lager") and layout.figures("location"):
        layout = _filling(layout.taking("location", "stock"), "sku", _free(layout, "code"))
    if layout.is_titled("customer_name", "last_name") and layout.has("first_name"):
        return layout.moving("customer_name", "last_name")
    if layout.is_titled("customer_name", "first_name") and layout.has("last_name"):
        return layout.moving("customer_name", "first_name")
    return layout


def _free(layout: Layout, entry: str) -> list[int]:
    return [at for at in layout.titled(entry) if at in layout.free]


def _filling(layout: Layout, field: str, columns: list[int]) -> Layout:
    return layout.taking(columns[0], field) if columns and not layout.has(field) else layout


def _with_codes(layout: Layout) -> Layout:
    """A "Supplier SKU" is the SKU only in a price list, or where the shop has no code of its own."""
    is_suppliers = layout.kind == "products" and layout.is_guessed("sku") and layout.says("sku", "supplier_sku")
    if is_suppliers and layout.is_titled("product_id", "own_code"):
        layout = layout.taking("product_id", "sku")
    return _filling(layout, "supplier_sku", [at for at in layout.free if layout.says(at, "supplier_sku")])


def _with_references(layout: Layout) -> Layout:
    # In French a "Référence" is a product's. In English it is as often an order's or a payment's.
    if layout.says("product", "french_product"):
        layout = _filling(layout, "sku", _free(layout, "reference"))
    layout = _filling(layout, "quantity", list(filter(layout.figures, _free(layout, "number_or_name"))))
    # When in doubt a bare "Name" is taken for a person's, which keeps it private.
    bare = _free(layout, "name")
    before_variant = any(layout.indexes("variant") == [at + 1] for at in bare)
    of_product = layout.has("sku", "product_id") and (before_variant or layout.has(*CUSTOMER_FIELDS))
    layout = _filling(layout, "product" if of_product and not layout.has("product") else "customer_name", bare)
    if kinds.is_named_returns(layout) and layout.has("returned_quantity") and not layout.has("quantity"):
        layout = layout.moving("returned_quantity", "quantity")
    return layout.without("order_id") if layout.is_titled("order_id", "id") and not layout.has("order_date") else layout


def _with_money(layout: Layout) -> Layout:
    if layout.says("unit_price", "by_weight"):
        layout = _filling(layout, "quantity", [at for at in layout.free if layout.says(at, "weight")])
    # Where "Net price" is the only price, it means without tax, and a discount still comes off it.
    is_discounted = not layout.says("net_price", "net") and layout.has(*DISCOUNT_FIELDS)
    if layout.is_guessed("net_price") and not layout.has("unit_price", "gross_amount") and not is_discounted:
        layout = layout.moving("net_price", "unit_price")
    is_subtotal = layout.is_guessed("order_total") and layout.says("order_total", "subtotal")
    if is_subtotal and not (layout.has("amount", "unit_price") or layout.has_product):
        layout = layout.moving("order_total", "amount")
    return layout
