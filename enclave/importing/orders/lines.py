"""Makes order lines out of the order tables: one flat file, a file a year, or headers and lines apart."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing.columns.fields import AMOUNT_FIELDS, GROUPS, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.candidates import WHAT
from enclave.importing.columns.recognition import MissingColumn
from enclave.importing.log import note
from enclave.importing.orders import amounts, discounts, headers, overlaps, products, refunds
from enclave.importing.read.loading import FILE
from enclave.importing.rows.parts import Part, Rows
from enclave.ingest.batch import EXTRA
from enclave.ingest.decisions import Overlap
from enclave.ingest.identities import customers, orders
from enclave.ingest.identities.products import ProductIndex
from enclave.ingest.order_matching import key
from enclave.store import literal, quote

_LINE = dict.fromkeys(GROUPS["line_texts"], "VARCHAR") | dict.fromkeys(GROUPS["line_figures"], "DOUBLE")
# What is needed only to work the lines out.
_WORKING = dict.fromkeys(GROUPS["working"], "DOUBLE") | dict.fromkeys(("payment_status", "not_revenue"), "VARCHAR")
_WORKING |= dict.fromkeys(("returned", "cancelled"), "BOOLEAN")
_STATUS = """CASE WHEN cancelled OR 'cancelled' IN (status, payment_status) THEN 'cancelled'
                  WHEN returned OR 'returned' IN (status, payment_status) THEN 'returned'
                  ELSE coalesce(status, payment_status, 'completed') END"""


@dataclass(frozen=True)
class References:
    """What a line may refer to: the known products and customers, and each layout's source."""

    products: ProductIndex
    customers: customers.Known
    source: Callable[[Layout], str]


def of(parts: Sequence[Part], references: References, overlap: Overlap | None) -> tuple[Rows | None, list[Part]]:
    """The lines, and the tables whose rows they are."""
    tables = [discounts.in_plain_units(part) for part in parts if part.layout.kind == "orders"]
    returns = [part for part in parts if part.layout.kind == "returns"]
    if returns and not tables:
        raise EnclaveError(f"{returns[0].name} lists returns. Import it together with the orders that they belong to.")
    heads = headers.among(tables)
    details = [part for part in tables if part not in heads]
    if not details:
        return None, []
    by_order = headers.by_order(heads) if heads else None
    each = [_lines_of(part, by_order, references) for part in details if not refunds.are_credits(part)]
    if returned := list(filter(refunds.are_credits, details)):
        if each:
            products.add_as_sold(references.products, each)
        each += [_lines_of(part, by_order, references) for part in returned]
    lines = overlaps.across_files(each, overlap)
    if sum(len(part.loaded.tables) for part in details) > 1:
        number, by_file = key("source", "order_id"), "if(instance ^@ 'file ', instance, NULL)"
        reused = orders.reused_numbers(lines.staging, lines.relation, number)
        lines = lines.amended(instance=f"nullif({key(orders.instance(reused, number), by_file)}, '')")
    for head in heads:
        lines = lines.logging(head.log)
    if heads and (empty := heads[-1].count(f"ANTI JOIN {lines.relation} USING (order_id)")):
        lines = lines.logging(note(f"{heads[-1].name}: left out {formats.counted(empty, 'order')} with no lines."))
    for part in (file for group in returns for file in group.each_file()):
        lines = refunds.of_list(lines, products.identified(part, references.products))
    return _numbered(refunds.with_credit_lines(lines)), details


def _lines_of(part: Part, by_order: str | None, references: References) -> Part:
    platform = part.layout.platform
    part.staging.report(f"Working out the orders in {part.name}")
    part = headers.filled_down(_added_up(part) if platform.splits_lines else part)
    part = headers.joined(part, by_order) if by_order and "order_id" in part.has else part
    part = headers.with_days_continued(part) if part.layout.has("order_date") and not platform else part
    part = part.noting(platform.caveat) if platform.caveat else part
    part = _valid(_without_summaries(part), references)
    if is_return := refunds.are_credits(part):
        part = part.amended(is_credit="true").noting("its name says returns, so its lines are taken off the revenue.")
    part = refunds.by_numbers(part)
    has: Set[str] = part.has
    part = replace(part, relation=customers.identified(part.staging, part.relation, references.customers))
    part = products.identified(_with_order_keys(part), references.products)
    has = has | (part.has & {"not_revenue"})
    part = part.amended(**{name: f"NULL::{kind}" for name, kind in (_LINE | _WORKING).items() if name not in part.has})
    status = _STATUS if has & {"payment_status", "returned", "cancelled"} else "coalesce(status, 'completed')"
    channel = literal(platform.channel) if platform.channel else "NULL"
    part = part.amended(status=status, channel=f"coalesce(channel, {channel})")
    part = _valued(part, has)
    kept = [name for name in part.has if name in {*_LINE, *customers.DETAILS} or name.startswith(EXTRA)]
    return part.as_view(f"""
        SELECT * REPLACE (number AS order_id) FROM (
            SELECT position, {FILE} AS file, {literal(references.source(part.own_layout))} AS source,
                   number, has_own_numbers, {is_return} AS is_return, order_date, {", ".join(map(quote, kept))}
            FROM {part.relation})
    """)


def _valued(part: Part, has: Set[str]) -> Part:
    """Rows such as tips are valued at 0 and dropped last, because they may carry their order's discount or refund."""
    if "not_revenue" not in has:
        return refunds.of_own_rows(amounts.worked_out(part, has), has)
    money = ("amount", "gross_amount", "discount_amount")
    part = part.amended(**{name: f"if(not_revenue IS NULL, {name}, 0)" for name in money})
    part = refunds.of_own_rows(amounts.worked_out(part, has), has)
    for reason in sorted(filter(None, part.staging.values(f"SELECT DISTINCT not_revenue FROM {part.relation}"))):
        part = part.without(f"not_revenue = {literal(reason)}", reason)
    return part


def _valid(part: Part, references: References) -> Part:
    """Requires a date and some money, fills in a missing quantity, and drops rows in another currency."""
    layout, has = part.layout, part.has
    if "order_date" not in has:
        raise MissingColumn(layout, "order date, and no other file has its orders")
    has_money = has & {*AMOUNT_FIELDS, "unit_price", "net_price"}
    if not (has_money or (has & PRODUCT_FIELDS and references.products.priced)):
        costs = layout.indexes("cost", "unit_cost")
        raise layout.which(WHAT["amount"], "amount", costs) if costs else MissingColumn(layout, "amount or the price")
    if not has & {"quantity", "amount", "gross_amount"} and ("unit_price" in has or "order_total" not in has):
        part = part.amended(quantity="1::DOUBLE")
    if "foreign" in has:
        part = part.without('"foreign"', "In another currency")
    undated = "order_date IS NULL" + " AND not_revenue IS NULL" * ("not_revenue" in has)
    if layout.has("order_date"):
        return part.rejecting(undated, layout.title("order_date"), "NULL", "the cell is empty")
    fault = "is no order with a date in the other files"
    return part.rejecting(undated, layout.title("order_id"), "order_id", fault)


def _added_up(part: Part) -> Part:
    """One row for each product of an order, out of the rows for its quantity, its price and its discount."""
    sums = {name: f"sum({name})" for name in part.has & {"quantity", "amount"}} | {"position": "min(position)"}
    others = [quote(name) for name in sorted(part.has - sums.keys()) if not name.startswith(EXTRA)]
    columns = ", ".join([*others, *(f"{value} AS {name}" for name, value in sums.items())])
    summed = part.as_table(f"SELECT {columns} FROM {part.relation} GROUP BY {', '.join([FILE, *others])}")
    return summed.counted("Parts of another line", part)


def _with_order_keys(part: Part) -> Part:
    """While amounts are worked out, `order_id` names one order of one file, and `number` is what the file calls it."""
    lacking = {name: "NULL::VARCHAR" for name in ("order_id", "till") if name not in part.has}
    part = part.amended(**lacking, has_own_numbers=str(bool(part.layout.platform)))
    number = key(FILE, "order_id") if len(part.loaded.tables) > 1 else "order_id"
    reused = orders.reused_numbers(part.staging, part.relation, number)
    instance = orders.instance(reused, number) if part.staging.has_rows(reused) else None
    order, instance = (key(number, instance), instance) if instance else (number, "NULL::VARCHAR")
    return part.amended(number="order_id", instance=instance, order_id=f"if(order_id IS NULL, NULL, {order})")


def _without_summaries(part: Part) -> Part:
    """Some tills put a row with no product among an order's lines, which is their sum."""
    bare = " AND ".join(f"{field} IS NULL" for field in sorted(part.layout.columns.keys() & PRODUCT_FIELDS))
    if part.layout.platform or not (bare and {"order_id", "amount"} <= part.has and part.exist(bare)):
        return part
    order = headers.one_order(part)
    sums = part.staging.table(f"""
        SELECT {order} AS summed, abs(sum(amount) FILTER ({bare}) - sum(amount) FILTER (NOT ({bare}))) < 0.011 AS is_sum
        FROM {part.relation} WHERE order_id IS NOT NULL GROUP BY ALL HAVING bool_or({bare})
    """)
    if not part.staging.value(f"SELECT 2 * count(*) FILTER (is_sum) > count(*) FROM {sums}"):
        return part
    return part.without(f"{bare} AND {order} IN (SELECT summed FROM {sums} WHERE is_sum)", "Sums of other rows")


def _numbered(lines: Rows) -> Rows:
    if not lines.exist("order_id IS NOT NULL AND (line_no < 1e9) IS NOT TRUE"):
        return lines
    number = "row_number() OVER (PARTITION BY source, order_id, instance ORDER BY order_date, file, position)"
    return lines.amended(line_no=f"CASE WHEN order_id IS NOT NULL THEN {number} END").kept()
