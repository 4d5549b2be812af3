"""The rows that an import or a sync brings. They are held in a staging database, as they may not fit in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pyarrow as pa

from enclave.ingest.staging import Staging, selected
from enclave.store import Document, quote
from enclave.store.columns import Relation

# The prefix of a custom column of lines or customers. It keeps that column from clashing with a standard one.
EXTRA = "+"
EMAIL = r"[\w.+-]@[\w-]+\.[a-zA-Z]{2}"

Schema = Mapping[str, str]
# A staging relation or an Arrow table. It may lack any column of its schema.
Rows = str | pa.Table | None


def _schema(texts: str, numbers: str = "", **others: str) -> Schema:
    return dict.fromkeys(texts.split(), "VARCHAR") | dict.fromkeys(numbers.split(), "DOUBLE") | others


_ATTRIBUTES = "MAP(VARCHAR, VARCHAR[])"

# `order_id` is the source's own order number. If the source used a number for several orders, `instance` tells them
# apart. `source` is set only for a line that is not from the batch's source. `list_cost` is the product's unit cost,
# which is used if the line has no `cost`. Within a day, lines are stored in order of `file` and `position`.
LINES = _schema(
    "source order_id instance till customer_id region country channel status product_id product category supplier",
    "line_no quantity unit_price discount amount cost list_cost file position",
    order_date="DATE",
)
# A row with `fills_only` is used only for a product that no product file has described. `platform` names the platform
# that the price is from.
PRODUCTS = _schema(
    "product_id name category supplier supplier_sku parent platform",
    "price unit_cost reorder_level on_order lead_time_days pack_size minimum_quantity",
    attributes=_ATTRIBUTES,
    fills_only="BOOLEAN",
    archived="BOOLEAN",
    is_goods="BOOLEAN",
)
# As in the store's platform_listings.
LISTINGS = _schema(
    "product_id platform price_column remote_id family",
    "price sale_price position",
    cells="MAP(VARCHAR, VARCHAR)",
    takes_stock="BOOLEAN",
)
CUSTOMERS = _schema("customer_id name email phone address segment country region")
# One row for each product and location. The location defaults to the main one, and the day to today. If `complete` is
# true, the counts cover all the shop's locations, so a row without a location is the product's total. A NULL `stock`
# means that the product is not tracked at any location. `platform` names the platform that the count is from.
COUNTS = _schema("product_id location platform", "stock", counted_on="DATE", complete="BOOLEAN")
SUPPLIERS = _schema("name contact email phone address terms", "lead_time_days minimum_order")
OFFERS = _schema(
    "product_id name supplier supplier_sku brand category",
    "price pack_size lead_time_days minimum_quantity",
    attributes=_ATTRIBUTES,
)


_ARROW: dict[str, pa.DataType] = {
    "VARCHAR": pa.string(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "MAP(VARCHAR, VARCHAR)": pa.map_(pa.string(), pa.string()),
    _ATTRIBUTES: pa.map_(pa.string(), pa.list_(pa.string())),
}


def table(records: Iterable[Mapping[str, object]], schema: Schema) -> pa.Table:
    """Makes an Arrow table from rows in memory. Keys that are not in the schema are dropped."""
    rows = [{**each, "attributes": None} if each.get("attributes") == {} else each for each in records]
    return pa.Table.from_pylist(rows, pa.schema({name: _ARROW[kind] for name, kind in schema.items()}))


@dataclass(frozen=True)
class SourceName:
    name: str
    # False if the name was inferred rather than given by the operator. An inferred name is dropped if the orders turn
    # out to belong to an existing source.
    is_given: bool = True


@dataclass(frozen=True)
class File:
    """An imported table, whose fingerprint is stored so that it is not imported twice."""

    fingerprint: str
    # The source of its orders, if it has any.
    source: str | None


@dataclass(frozen=True)
class Batch:
    """Create it with `Batch.of`. The fields `lines` to `offers` name staging relations that have the schemas above."""

    staging: Staging
    # What the list of past imports calls it.
    title: str
    source: SourceName
    lines: str
    products: str
    listings: str
    customers: str
    counts: str
    suppliers: str
    offers: str
    # The products' attributes that agents are not to see until the operator shares them.
    private_attributes: frozenset[str]
    currency: str | None
    files: Sequence[File]
    # The producer's own state, such as how it read each layout. It is saved and undone together with the rows.
    documents: Sequence[Document]
    # The name of the connection that read it. None for files.
    connection: str | None

    @classmethod
    def of(
        cls,
        staging: Staging,
        title: str,
        source: SourceName,
        *,
        lines: Rows = None,
        products: Rows = None,
        listings: Rows = None,
        customers: Rows = None,
        counts: Rows = None,
        suppliers: Rows = None,
        offers: Rows = None,
        private_attributes: frozenset[str] = frozenset(),
        currency: str | None = None,
        files: Sequence[File] = (),
        documents: Sequence[Document] = (),
        connection: str | None = None,
    ) -> Self:
        return cls(
            staging,
            title,
            source,
            lines=_conformed(staging, lines, LINES),
            products=_conformed(staging, products, PRODUCTS),
            listings=_conformed(staging, listings, LISTINGS),
            customers=_conformed(staging, customers, CUSTOMERS),
            counts=_conformed(staging, counts, COUNTS),
            suppliers=_conformed(staging, suppliers, SUPPLIERS),
            offers=_conformed(staging, offers, OFFERS),
            private_attributes=private_attributes,
            currency=currency,
            files=files,
            documents=documents,
            connection=connection,
        )

    def extra_columns(self, relation: Relation) -> dict[str, str]:
        """The names and types of the batch's custom columns."""
        types = self.staging.types(self.lines if relation == "orders" else self.customers)
        return {name.removeprefix(EXTRA): kind for name, kind in types.items() if name.startswith(EXTRA)}

    @cached_property
    def unlisted(self) -> str:
        """A staging table of the products that occur in the order lines but not in the batch's product list.

        If a product was sold under several names, it gets one that more than one customer bought, as that is the least
        likely to be personalised.
        """
        return self.staging.table(f"""
            SELECT product_id, product AS name, category, supplier,
                   product IS NOT NULL AND (sole_buyer OR regexp_matches(product, '{EMAIL}')) AS name_private
            FROM (SELECT product_id, product, count(*) AS lines, max(order_date) AS latest,
                         arg_max(category, order_date) AS category, arg_max(supplier, order_date) AS supplier,
                         coalesce(min(customer_id) = max(customer_id), false) AS sole_buyer
                  FROM {self.lines} ANTI JOIN {self.products} USING (product_id)
                  WHERE product_id IS NOT NULL GROUP BY ALL)
            QUALIFY row_number() OVER (
                PARTITION BY product_id ORDER BY product IS NULL, sole_buyer, lines DESC, latest DESC, product) = 1
        """)


def _conformed(staging: Staging, rows: Rows, schema: Schema) -> str:
    """A relation with all the schema's columns and types. Columns that `rows` lacks are NULL."""
    if isinstance(rows, pa.Table):
        rows = staging.table_of(rows)
    present = staging.types(rows) if rows else {}
    extras = {name: quote(name) for name in present if name.startswith(EXTRA)}
    if unknown := present.keys() - schema.keys() - extras.keys():
        raise TypeError(f"A batch has no columns {sorted(unknown)}")
    typed = {name: f"{quote(name) if name in present else 'NULL'}::{kind}" for name, kind in schema.items()}
    return staging.view(f"SELECT {', '.join(selected(typed | extras))} {f'FROM {rows}' if rows else 'LIMIT 0'}")
