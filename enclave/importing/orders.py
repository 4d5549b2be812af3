"""Makes order lines out of the order tables: one flat file, a file a year, or headers and lines apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import (
    amounts,
    customers,
    discounts,
    joins,
    kinds,
    layouts,
    names,
    numbering,
    overlaps,
    suspicions,
)
from enclave.importing.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, PRODUCT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.loading import FILE
from enclave.ingest.batch import EXTRA
from enclave.ingest.recognition import key
from enclave.ingest.staging import Staging
from enclave.store import literal, quote
from enclave.store.columns import STANDS

_TEXTS = ("order_id", "customer_id", "region", "country", "channel", "status", "product_id", "product", "category")
_FIGURES = ("line_no", "quantity", "unit_price", "discount", "amount", "cost", "list_cost", "credit")
# What every table of lines has at the end, filled or not.
_LINE = dict.fromkeys((*_TEXTS, "supplier", "till", "instance"), "VARCHAR") | dict.fromkeys(_FIGURES, "DOUBLE")
_OTHER_FIGURES = (
    *("gross_amount", "order_total", "discount_amount", "order_discount", "refund", "tax", "shipping"),
    *("profit", "unit_cost", "list_price", "net_price"),
)
# What is needed only to work the lines out.
_WORKING = dict.fromkeys(_OTHER_FIGURES, "DOUBLE") | {
    "payment_status": "VARCHAR",
    "returned": "BOOLEAN",
    "cancelled": "BOOLEAN",
}
_STATUS = """CASE WHEN cancelled OR 'cancelled' IN (status, payment_status) THEN 'cancelled'
                  WHEN returned OR 'returned' IN (status, payment_status) THEN 'returned'
                  ELSE coalesce(status, payment_status, 'completed') END"""


@dataclass(frozen=True)
class References:
    """What a line may refer to: a table of all products, the known customers, and each layout's source."""

    products: str
    customers: customers.Known
    source: Callable[[layouts.Layout], str]


@dataclass(frozen=True)
class Lines:
    relation: str
    # The tables whose rows they are.
    parts: Sequence[Part]


def lines(findings: Findings, parts: Sequence[Part], references: References) -> Lines | None:
    staging = findings.staging
    tables = [
        replace(part, relation=discounts.resolved(findings, part)) for part in parts if part.layout.kind == "orders"
    ]
    returns = [part for part in parts if part.layout.kind == "returns"]
    if returns and not tables:
        raise EnclaveError(f"{returns[0].name} lists returns. Import it together with the orders that they belong to.")
    heads = sorted((part for part in tables if _is_header(staging, part, tables)), key=_authority)
    details = [part for part in tables if part not in heads]
    if not details:
        return None
    headers = joins.one_header_each(staging, [part.relation for part in heads]) if heads else None
    each = [_lines_of(findings, part, headers, references) for part in details]
    found = overlaps.across_files(findings, details, each)
    if sum(len(part.loaded.tables) for part in details) > 1:
        found = _with_instances_across_files(staging, found)
    if headers and (empty := staging.value(f"SELECT count(*) FROM {headers} ANTI JOIN {found} USING (order_id)")):
        findings.notes.append(f"{heads[0].name}: left out {formats.counted(empty, 'order')} with no lines.")
    for part in (file for group in returns for file in group.each_file(staging)):
        found = joins.with_returns(findings, found, part, references.products)
    found = findings.count_change(details[0], "Lines for partial refunds", found, _with_credits(staging, found))
    return Lines(_numbered(staging, found), details)


def _with_instances_across_files(staging: Staging, lines: str) -> str:
    number, told_apart = key("source", "order_id"), "if(instance ^@ 'file ', instance, NULL)"
    reused = numbering.reused_numbers(staging, lines, number)
    return staging.amended(lines, instance=f"nullif({key(numbering.instance(reused, number), told_apart)}, '')")


def _is_header(staging: Staging, part: Part, tables: Sequence[Part]) -> bool:
    if part.layout.has(*PRODUCT_FIELDS) or not (part.layout.has("order_id") and part.layout.has("order_date")):
        return False
    return any(
        other.layout.has("order_id")
        and (other.layout.has(*PRODUCT_FIELDS) or not other.layout.has("order_date"))
        and staging.value(f"SELECT 1 FROM {part.relation} SEMI JOIN {other.relation} USING (order_id) LIMIT 1")
        for other in tables
    )


def _authority(part: Part) -> tuple[bool, bool, bool]:
    """An order's own row outranks its invoice's or its parcel's, which have an order id and a date too."""
    is_orders_date = bool(
        re.search("order|bestell|auftrag|commande|pedido", names.key(part.layout.title("order_date")))
    )
    return is_orders_date, part.layout.has(*AMOUNT_FIELDS), part.layout.has(*CUSTOMER_FIELDS)


def _lines_of(findings: Findings, part: Part, headers: str | None, references: References) -> str:
    staging, layout = findings.staging, part.layout
    staging.report(f"Working out the orders in {part.name}")
    found = joins.filled_down(findings, part)
    if headers and layout.has("order_id"):
        found = joins.with_headers(staging, found, headers)
    found = findings.count_change(part, "Sums of other rows", found, _without_summaries(findings, part, found))
    if layout.platform and layout.platform.caveat:
        findings.notes.append(f"{part.name}: {layout.platform.caveat}")
    if kinds.is_named_returns(part.name):
        found = _as_credits(findings, part, found)
    has = set(staging.types(found))
    if "order_date" not in has:
        raise layouts.missing_column(layout, "order date (a file of order lines needs its orders beside it)")
    listed_prices = has & PRODUCT_FIELDS and staging.value(f"SELECT count(price) FROM {references.products}")
    if not (has & AMOUNT_FIELDS or "unit_price" in has or listed_prices):
        raise layouts.missing_column(layout, "amount or the price")
    if not has & {"quantity", "amount", "gross_amount"} and ("unit_price" in has or "order_total" not in has):
        found, has = suspicions.one_piece_each(findings, part, found), has | {"quantity"}
    if "foreign" in has:
        found = _in_one_currency(findings, part, found)
    if layout.has("order_date"):
        found = findings.reject(
            part.loaded, found, "order_date IS NULL", layout.title("order_date"), "NULL", "the cell is empty"
        )
    else:
        fault = "is no order with a date in the other files"
        found = findings.reject(part.loaded, found, "order_date IS NULL", layout.title("order_id"), "order_id", fault)
    found = _with_order_keys(staging, part, customers.identified(staging, found, references.customers))
    found = joins.with_products(staging, found, references.products)
    present = staging.types(found)
    found = staging.amended(found, **{n: f"NULL::{t}" for n, t in (_LINE | _WORKING).items() if n not in present})
    channel = f"'{layout.platform.channel}'" if layout.platform and layout.platform.channel else "NULL"
    status = _STATUS if has & {"payment_status", "returned", "cancelled"} else "coalesce(status, 'completed')"
    found = staging.amended(found, status=status, channel=f"coalesce(channel, {channel})")
    found = amounts.worked_out(findings, part, found, has)
    if has & {"status", "payment_status", "returned"}:
        found = _with_negative_returns_as_credits(staging, found)
    if "refund" in has:
        found = _with_refunds(staging, found)
    elif "returned_quantity" in has:
        share = "least(coalesce(abs(returned_quantity) / nullif(quantity, 0), 0), 1)"
        found = staging.amended(found, credit=f"CASE WHEN {STANDS} AND amount > 0 THEN amount * {share} END")
    kept = [name for name in staging.types(found) if name in {*_LINE, *customers.DETAILS} or name.startswith(EXTRA)]
    return staging.view(f"""
        SELECT * REPLACE (number AS order_id) FROM (
            SELECT position, {FILE} AS file, {literal(references.source(layout))} AS source, number, has_own_numbers,
                   order_date, {", ".join(map(quote, kept))}
            FROM {found})
    """)


def _with_order_keys(staging: Staging, part: Part, lines: str) -> str:
    """While amounts are worked out, `order_id` names one order of one file, and `number` is what the file calls it."""
    has = staging.types(lines)
    lacking = {name: "NULL::VARCHAR" for name in ("order_id", "till") if name not in has}
    lines = staging.amended(lines, **lacking, has_own_numbers=str(part.layout.platform is not None))
    number = key(FILE, "order_id") if len(part.loaded.tables) > 1 else "order_id"
    reused = numbering.reused_numbers(staging, lines, number)
    instance = numbering.instance(reused, number) if staging.has_rows(reused) else "NULL::VARCHAR"
    order = key(number, instance) if staging.has_rows(reused) else number
    return staging.amended(lines, number="order_id", instance=instance, order_id=f"if(order_id IS NULL, NULL, {order})")


def _without_summaries(findings: Findings, part: Part, lines: str) -> str:
    """Some tills put a row with no product among an order's lines, which is their sum."""
    staging, layout = findings.staging, part.layout
    products = sorted(layout.columns.keys() & PRODUCT_FIELDS)
    bare = " AND ".join(f"{field} IS NULL" for field in products)
    if layout.platform:
        return staging.view(f"FROM {lines} WHERE NOT ({bare})") if layout.platform.has_summary_rows else lines
    if not (products and layout.has("order_id") and layout.has("amount")):
        return lines
    if not staging.value(f"SELECT 1 FROM (FROM {lines} LIMIT {suspicions.FIRST_ROWS}) WHERE {bare} LIMIT 1"):
        return lines
    order = joins.one_order(part, staging.types(lines))
    summed = staging.table(f"""
        SELECT {order} FROM {lines} WHERE order_id IS NOT NULL GROUP BY ALL
        HAVING abs(sum(amount) FILTER ({bare}) - sum(amount) FILTER (NOT ({bare}))) < 0.011
    """)
    count = staging.value(f"SELECT count(*) FROM {summed}")
    if count <= 0.6 * staging.value(
        f"SELECT count(DISTINCT {order}) FROM {lines} WHERE {bare} AND order_id IS NOT NULL"
    ):
        return lines
    findings.notes.append(
        f"{part.name}: in {formats.counted(count, 'order')}, left out the row that sums up its lines."
    )
    return staging.view(f"FROM {lines} WHERE ({bare} AND {order} IN (FROM {summed})) IS NOT TRUE")


def _as_credits(findings: Findings, part: Part, lines: str) -> str:
    """Returns that name no order are lines of their own. A table with a column of types says for itself."""
    if part.layout.has("order_id", "is_credit", "returned", "refund", "status"):
        return lines
    findings.notes.append(f"{part.name} lists returns by its name, so its lines are taken off the revenue.")
    return findings.staging.amended(lines, is_credit="true")


def _in_one_currency(findings: Findings, part: Part, lines: str) -> str:
    count = findings.staging.value(f'SELECT count(*) FROM {lines} WHERE "foreign"')
    findings.row_changes.append((part.name, "In another currency", -count))
    findings.notes.append(f"{part.name}: left out {formats.counted(count, 'line')} not in {findings.choices.currency}.")
    return findings.staging.view(f'FROM {lines} WHERE "foreign" IS NOT TRUE')


def _with_negative_returns_as_credits(staging: Staging, lines: str) -> str:
    """A negative line marked "refunded" is the refund itself, and counts unless its sale is marked so too."""
    if not staging.value(f"SELECT 1 FROM {lines} WHERE amount < 0 AND status = 'returned' LIMIT 1"):
        return lines
    sale_is_off = "order_id IS NOT NULL AND bool_or(amount > 0 AND status = 'returned') OVER (PARTITION BY order_id)"
    is_credit = f"amount < 0 AND status = 'returned' AND NOT ({sale_is_off})"
    return staging.kept(staging.amended(lines, status=f"CASE WHEN {is_credit} THEN 'completed' ELSE status END"))


def _with_refunds(staging: Staging, lines: str) -> str:
    """One figure for an order, once or on each of its rows, is the order's refund. Several are its lines' own."""
    order = "OVER (PARTITION BY order_id, CASE WHEN order_id IS NULL THEN position END)"
    refunded = f"""CASE WHEN min(abs(refund)) {order} = max(abs(refund)) {order} THEN max(abs(refund)) {order}
                        ELSE sum(abs(refund)) {order} END"""
    standing = f"sum(amount) FILTER ({STANDS}) {order}"
    # A refund may include shipping and tax, which revenue never did. A row with no amount is the refund alone.
    credit = f"""CASE WHEN position = max(position) {order} AND {refunded} > 0
                      THEN if({standing} = 0, {refunded}, least({refunded}, coalesce({standing}, 0))) END"""
    return staging.kept(staging.amended(lines, credit=credit))


def _with_credits(staging: Staging, lines: str) -> str:
    """Adds a negative line for each partial refund. It has no product, as files do not say which was refunded."""
    if not staging.value(f"SELECT 1 FROM {lines} WHERE credit > 0 LIMIT 1"):
        return lines
    return staging.table(f"""
        FROM {lines} UNION ALL BY NAME
        SELECT source, file, position + 0.5 AS position, order_id, instance, till, order_date, customer_id, region,
               country, channel, 'completed' AS status, -credit AS amount,
               CASE WHEN coalesce(cost, list_cost) IS NOT NULL THEN 0 END AS cost
        FROM {lines} WHERE credit > 0
    """)


def _numbered(staging: Staging, lines: str) -> str:
    if not staging.value(f"SELECT 1 FROM {lines} WHERE order_id IS NOT NULL AND (line_no < 1e9) IS NOT TRUE LIMIT 1"):
        return lines
    number = "row_number() OVER (PARTITION BY source, order_id, instance ORDER BY order_date, file, position)"
    return staging.kept(staging.amended(lines, line_no=f"CASE WHEN order_id IS NOT NULL THEN {number} END"))
