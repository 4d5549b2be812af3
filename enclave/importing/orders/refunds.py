"""Money that went back. A whole line is marked as returned, and a part of one becomes a credit line."""

from collections.abc import Set

from enclave.base import formats
from enclave.importing import names
from enclave.importing.columns import kinds
from enclave.importing.log import note
from enclave.importing.orders.formulas import ORDER, of_order
from enclave.importing.rows.parts import Part, Rows
from enclave.store import literal
from enclave.store.columns import IS_SOLD


def are_credits(part: Part) -> bool:
    """Whether every row is a credit: the file is named for returns, and no column links or marks its rows."""
    marks_rows = part.layout.has("order_id", "is_credit", "returned", "refund", "status")
    return kinds.is_named_returns(part.layout) and not marks_rows


def by_numbers(part: Part) -> Part:
    """Where some documents have a number such as "AVOIR-12", their lines are credits, even with positive amounts."""
    if part.layout.platform or "is_credit" in part.has or "order_id" not in part.has:
        return part
    # Most numbers start with a digit, which is quicker to test.
    is_credit = f"order_id >= 'A' AND regexp_full_match(order_id, {literal(names.entry('cell.credit_number'))})"
    if not ((example := part.value("min(order_id)", f"WHERE {is_credit}")) and part.exist(f"NOT ({is_credit})")):
        return part
    return part.amended(is_credit=is_credit).noting(f"documents like {formats.shown(example)} count as refunds.")


def of_own_rows(part: Part, has: Set[str]) -> Part:
    """Sets `credit` to the money that a line's own cells say was refunded."""
    if has & {"status", "payment_status", "returned"} and part.exist("amount < 0 AND status = 'returned'"):
        # A negative line marked "refunded" is the refund itself, and counts unless its sale is marked so too.
        sale_is_off = (
            "order_id IS NOT NULL AND bool_or(amount > 0 AND status = 'returned') OVER (PARTITION BY order_id)"
        )
        is_credit = f"amount < 0 AND status = 'returned' AND NOT ({sale_is_off})"
        part = part.amended(status=f"CASE WHEN {is_credit} THEN 'completed' ELSE status END").kept()
    if "refund" in has:
        return _with_refunds(part, has)
    if "returned_quantity" in has:
        share = "least(coalesce(abs(returned_quantity) / nullif(quantity, 0), 0), 1)"
        credit = f"CASE WHEN {IS_SOLD} AND amount > 0 THEN amount * {share} END"
        return part.amended(credit=credit, credit_pieces=f"quantity * {share}")
    return part


def _with_refunds(part: Part, has: Set[str]) -> Part:
    over = f"OVER ({ORDER})"
    refund = of_order(part, "refund")
    if has & {"paid", "included", "included_rate"} and not _are_net(part):
        refund = _without_charges(part, refund)
    part = part.amended(refund=refund, standing=f"sum(amount) FILTER ({IS_SOLD}) {over}")
    # The credit goes on the order's last line. If the order has no amount, the row records only a refund.
    last = f"max(position) FILTER (not_revenue IS NULL) {over}"
    credit = "if(standing = 0, refund, least(refund, coalesce(standing, 0)))"
    return part.amended(credit=f"CASE WHEN position = {last} AND refund > 0 THEN {credit} END").kept()


def _are_net(part: Part) -> bool:
    """Whether refunds are without tax: their header says so, or one equals its sale's amount without the tax."""
    is_whole = "abs(abs(refund) - amount) < 0.011 AND paid - amount > 0.011"
    return not part.layout.platform and (part.layout.says("refund", "without_tax") or part.exist(is_whole))


def _without_charges(part: Part, refund: str) -> str:
    """A refund includes added tax and shipping. Revenue does not, so only the goods' share is taken off."""
    shipping, paid = (f"coalesce({of_order(part, each)}, 0)" for each in ("shipping", "paid"))
    total = f"coalesce(max(order_total) OVER ({ORDER}), sum(amount) OVER ({ORDER}), 0)"
    rest = f"{paid} - {total} - {shipping}"
    added = f"greatest({rest}, 0)"
    if part.layout.platform:
        # Its tax may be within its prices, and is added only if what was paid leaves room for it.
        tax = f"coalesce({of_order(part, 'tax')}, 0)"
        added = f"if({rest} > {tax} - 0.011, {tax}, 0)"
    return f"if({refund} = {shipping}, 0, round({refund} * coalesce({total} / nullif({total} + {added}, 0), 1), 2))"


def of_list(lines: Rows, part: Part) -> Rows:
    """Applies a list of returns. A full return marks its lines as returned, and a partial one becomes a credit."""
    layout, lines = part.layout, lines.logging(part.log)
    # A "Description" that names no product of these orders is a reason, and its return is of the whole order.
    is_named = layout.has("product") and part.count(f"SEMI JOIN {lines.relation} USING (order_id, product_id)")
    keys = "order_id, product_id" if is_named or layout.has("sku", "product_id") else "order_id"
    pieces = "sum(abs(quantity))" if layout.has("quantity") else "NULL::DOUBLE"
    returns = lines.staging.table(f"""
        SELECT {keys}, {pieces} AS pieces, {"sum(abs(refund))" if layout.has("refund") else "NULL::DOUBLE"} AS money
        FROM {part.relation} WHERE {"returned" if layout.has("returned") else "true"}
        GROUP BY ALL
    """)
    if unknown := lines.staging.count(f"{returns} ANTI JOIN {lines.relation} USING ({keys})"):
        text = f"{part.name}: left out {formats.counted(unknown, 'return')} of no order in these files."
        lines = lines.logging(note(text))
    whole, sold = (f"sum(l.{each}) OVER (PARTITION BY {keys})" for each in ("amount", "quantity"))
    share = f"coalesce(money / nullif({whole}, 0), pieces / nullif({sold}, 0), 1)"
    return lines.as_table(f"""
        SELECT l.* REPLACE (
            CASE WHEN is_back AND {share} >= 1 AND status <> 'cancelled' THEN 'returned' ELSE status END AS status,
            CASE WHEN is_back AND {share} < 1 AND {IS_SOLD} THEN l.amount * {share} ELSE credit END AS credit,
            CASE WHEN is_back IS NULL OR {share} >= 1 THEN credit_pieces
                 WHEN {keys != "order_id"} THEN l.quantity * pieces / nullif({sold}, 0) END AS credit_pieces)
        FROM {lines.relation} l LEFT JOIN (SELECT *, true AS is_back FROM {returns}) USING ({keys})
    """)


def with_credit_lines(lines: Rows) -> Rows:
    """A negative line for each partial refund. It has a product only where the file says how many pieces came back."""
    if not lines.exist("credit > 0"):
        return lines
    goods = ("product_id", "product", "category", "supplier", "unit_price", "list_cost")
    return lines.as_table(f"""
        FROM {lines.relation} UNION ALL BY NAME
        SELECT source, file, position + 0.5 AS position, order_id, instance, till, order_date, customer_id, region,
               country, channel, 'completed' AS status, -credit AS amount, -credit_pieces AS quantity,
               {", ".join(f"if(credit_pieces > 0, {name}, NULL) AS {name}" for name in goods)},
               CASE WHEN credit_pieces > 0 THEN -cost * credit_pieces / quantity
                    WHEN coalesce(cost, list_cost) IS NOT NULL THEN 0 END AS cost
        FROM {lines.relation} WHERE credit > 0
    """).counted("Lines for partial refunds", lines)
