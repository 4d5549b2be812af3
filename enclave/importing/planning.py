"""The steps of a plan: which tables are used, what rows they give, and what those add up to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import catalogue, customers, extras, kinds, layouts, orders, overlaps
from enclave.importing.catalogue import Catalogue
from enclave.importing.fields import AMOUNT_FIELDS, PRODUCT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.plan import STANDS, Plan, Rows, Totals
from enclave.importing.problems import shown
from enclave.importing.staging import Staging, lent
from enclave.store import Reader

_MAIN_KINDS = ("orders", "products", "customers", "offers", "returns")


def usable(findings: Findings, every: Sequence[Layout]) -> list[Layout]:
    whole = [layout for layout in every if layout.kind != "unused" and not kinds.lacking(layout.kind, layout.reading)]
    used = []
    for layout in every:
        lacking = kinds.lacking(layout.kind, layout.reading)
        # Beside the sheet with the data, a workbook often has sheets of sums.
        if lacking and not any(other.table.file == layout.table.file for other in whole):
            raise layouts.missing_column(layout, lacking)
        # Shipments, payments and the like name an order, and say nothing of what was sold.
        aside = layout.kind == "orders" and not layout.has("order_date", "quantity", *PRODUCT_FIELDS, *AMOUNT_FIELDS)
        if lacking:
            findings.notes.append(f"{layout.table.name} is not used: it has no {lacking}.")
        elif layout.kind == "unused" or (aside and len(every) > 1):
            findings.notes.append(f"{layout.table.name} is not used: it holds no orders, products or customers.")
        else:
            used.append(layout)
            if layout.kind == "orders" and kinds.is_named_no_sales(layout.table.name, layout.reading):
                findings.notes.append(f"{layout.table.name} is read as sales, though its name suggests something else.")
    if not any(layout.kind in _MAIN_KINDS for layout in used):
        widest = max(every, key=lambda layout: len(layout.table.header))
        raise layouts.missing_column(widest, "order date or the product")
    return used


def still_needed(used: Sequence[Layout], fingerprints: Mapping[str, str], seen: Collection[str]) -> list[Layout]:
    """Without copies, and without orders that the store has had, unless a new file is joined to them."""
    distinct = list({fingerprints[layout.table.name]: layout for layout in used}.values())
    of_orders = [layout for layout in distinct if layout.kind in ("orders", "returns")]
    joined = len({(layout.has("order_date"), layout.has(*PRODUCT_FIELDS)) for layout in of_orders}) > 1
    if joined and any(layout.table.name not in seen for layout in of_orders):
        return distinct
    return [layout for layout in distinct if not (layout in of_orders and layout.table.name in seen)]


def rows(findings: Findings, parts: Sequence[Part], seen: Collection[str], db: Reader | None) -> Rows:
    staging = findings.staging
    goods = Catalogue(findings, parts, catalogue.known_products(db))
    products = goods.products(seen)
    every_product = goods.with_known(products)
    by_name = any(part.layout.has("email", "customer_name", "last_name") for part in parts)
    people = staging.table_of(customers.known_customers(db if by_name else None))
    listed = customers.listed(findings, parts, people)
    if listed:
        people = staging.view(f"FROM {people} UNION ALL BY NAME FROM {listed}")
    lines = orders.lines(findings, parts, orders.References(every_product, people))
    if all(part.name in seen for part in parts if part.layout.kind == "customers") and not lines:
        listed = None
    everyone = customers.gathered(staging, listed, lines)
    return Rows(
        lines=customers.placed(staging, lines, listed) if lines and listed else lines,
        customers=everyone,
        products=products,
        unlisted=_unlisted(staging, lines, products) if lines else None,
        offers=goods.offers(seen),
    )


def plan(findings: Findings, rows: Rows, currency: str | None, db: Reader | None) -> Plan:
    staging, choices = findings.staging, findings.choices
    staging.report("Adding up")
    replaced = overlaps.with_store(staging, db, rows.lines, choices.overlap) if db and rows.lines else None
    unexported = _unexported_prices(findings, db, rows.products) if db else 0
    if currency == "USD" and set(findings.currencies) == {"$"} and not choices.currency and not (db and replaced):
        findings.notes.append('"$" is taken for US dollars. --currency names another.')
    of_lines = f"""
        SELECT count(*), count(DISTINCT order_id), coalesce(sum(amount::DECIMAL(18, 4)), 0),
               coalesce(sum(amount::DECIMAL(18, 4)) FILTER ({STANDS}), 0), min(order_date), max(order_date)
        FROM {rows.lines}
    """

    def count(relation: str | None) -> int:
        return int(staging.value(f"SELECT count(*) FROM {relation}")) if relation else 0

    totals = replace(
        Totals(currency, *(staging.row(of_lines) if rows.lines else ())),
        replaced_lines=replaced.lines if replaced else 0,
        products=count(rows.products) + count(rows.unlisted),
        stock=staging.value(f"SELECT sum(stock) FROM {rows.products} WHERE is_news"),
        customers=count(rows.customers),
        offers=count(rows.offers),
    )
    if not totals.facts():
        why = f" {min(findings.bad_rows)}" if findings.bad_rows else ""
        raise EnclaveError(f"There are no rows to import: the files have a header and no data.{why}")
    skipped = tuple(sorted(findings.bad_rows))
    return Plan(staging, choices, rows, totals, tuple(findings.notes), skipped, replaced, unexported)


def _unlisted(staging: Staging, lines: str, products: str) -> str:
    """Of a product's several names, one that more than one customer bought is the least likely to be personal."""
    return staging.table(f"""
        SELECT product_id, product AS name, category, supplier, price,
               product IS NOT NULL AND (sole_buyer OR regexp_matches(product, '{extras.EMAIL}')) AS name_private
        FROM (SELECT product_id, product, count(*) AS lines, max(order_date) AS latest,
                     arg_max(category, order_date) AS category, arg_max(supplier, order_date) AS supplier,
                     arg_max(unit_price, (order_date, position)) FILTER (unit_price > 0) AS price,
                     coalesce(min(customer_id) = max(customer_id), false) AS sole_buyer
              FROM {lines} ANTI JOIN {products} USING (product_id) WHERE product_id IS NOT NULL GROUP BY ALL)
        QUALIFY row_number() OVER (
            PARTITION BY product_id ORDER BY product IS NULL, sole_buyer, lines DESC, latest DESC, product) = 1
    """)


def _unexported_prices(findings: Findings, db: Reader, products: str) -> int:
    with lent(db, findings.staging.arrow(f"SELECT product_id, price FROM {products} WHERE is_news")) as new:
        differing = db.values(f"""
            SELECT name FROM product_records old JOIN {new} new USING (product_id)
            WHERE price_unexported AND old.price <> new.price::DECIMAL(18, 4) ORDER BY name
        """)
    if differing:
        overwrites = findings.choices.overwrite_prices
        outcome = "The file's replace them." if overwrites else "Yours are kept. --overwrite-prices takes the file's."
        findings.notes.append(
            f"The file differs from {formats.counted(len(differing), 'price')} changed here and not yet exported "
            f"({', '.join(map(shown, differing[:5]))}). {outcome}"
        )
    return len(differing)
