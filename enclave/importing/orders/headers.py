"""Copies an order's details to each of its lines, from another of its rows or from a table of order headers."""

from collections.abc import Sequence

from enclave.base import formats
from enclave.importing.columns.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, GROUPS, PRODUCT_FIELDS
from enclave.importing.read.loading import FILE
from enclave.importing.rows.parts import Part
from enclave.ingest.batch import EXTRA
from enclave.ingest.order_matching import key
from enclave.ingest.staging import selected
from enclave.store import quote


def one_order(part: Part) -> str:
    """SQL for a key that the rows of one order share, even if other days or tills use the same number."""
    apart = [] if part.layout.platform else [name for name in ("order_date", "till") if name in part.has]
    return key(FILE, "order_id", *apart)


def filled_down(part: Part) -> Part:
    if not {"order_id", "order_date"} <= part.has:
        return part
    if part.exist("order_date IS NULL"):
        part = _with_day_and_till(_continued(part))
    elif "till" in part.has and part.exist("till IS NULL"):
        part = _with_day_and_till(part)
    elif not (part.has & {"order_discount", "not_revenue", "foreign"} or _has_status_once_an_order(part)):
        return part
    fields = [quote(field) for field in GROUPS["of_order"] if field in part.has]
    lines = part.amended(same=f"if(order_id IS NULL, NULL, {one_order(part)})").relation
    return part.as_table(f"""
        SELECT l.* EXCLUDE (same) REPLACE ({", ".join(f"coalesce(l.{each}, o.{each}) AS {each}" for each in fields)})
        FROM {lines} l LEFT JOIN (
            SELECT same, {", ".join(f"arg_min({field}, position) AS {field}" for field in fields)}
            FROM {lines} GROUP BY same
        ) o USING (same)
    """)


def with_days_continued(part: Part) -> Part:
    """A book of sales may give each day only once, on its first row. Its days then rise, and most rows have none."""
    if not part.exist("order_date IS NULL"):
        return part
    over = f"OVER (PARTITION BY {FILE} ORDER BY position ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
    days = part.amended(above=f"max(order_date) {over}")
    rises = "coalesce(order_date > above, coalesce(order_date, above) IS NOT NULL)"
    if not days.value(f"2 * count(order_date) <= count(*) AND bool_and({rises})"):
        return part
    days = days.amended(order_date="coalesce(order_date, above)").kept()
    return days.noting("rows without a date count on the day above them.")


def _with_day_and_till(part: Part) -> Part:
    """A row without a day or a till has that of the nearest row with its number, looking above first."""
    above = f"PARTITION BY {FILE}, order_id ORDER BY position"
    below = f"{above} ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"
    nearest = {
        name: f"""if(order_id IS NULL, {name}, coalesce(last_value({name} IGNORE NULLS) OVER ({above}),
                                                        first_value({name} IGNORE NULLS) OVER ({below})))"""
        for name in part.has & {"order_date", "till"}
    }
    return part.amended(**nearest).kept()


def _continued(part: Part) -> Part:
    """A product with neither an order nor a date belongs to the order above it, as under merged cells."""
    goods = ", ".join([*sorted(part.has & {*PRODUCT_FIELDS, "not_revenue"}), "NULL"])
    continues = f"order_id IS NULL AND order_date IS NULL AND coalesce({goods}) IS NOT NULL"
    if not (count := part.count(f"WHERE {continues}")):
        return part
    starts = f"CASE WHEN NOT ({continues}) THEN [order_id] END"
    above = f"last_value({starts} IGNORE NULLS) OVER (PARTITION BY {FILE} ORDER BY position)"
    part = part.as_table(f"SELECT * REPLACE (({above})[1] AS order_id) FROM {part.relation}")
    return part.noting(f"{formats.counted(count, 'line')} with no order and no date joined the order above.")


def _has_status_once_an_order(part: Part) -> bool:
    """Whether exactly one line of each order has a status. It is then the order's status, and not the line's."""
    return any(
        part.exist(f"{field} IS NULL") and not part.value("1", f"GROUP BY {one_order(part)} HAVING count({field}) <> 1")
        for field in part.has & {"status", "payment_status"}
    )


def among(tables: Sequence[Part]) -> list[Part]:
    """The tables about orders whose lines are in another table, such as headers or payments. The best comes last."""

    def has_lines_of(lines: Part, part: Part) -> bool:
        is_dated_by_it = "order_date" in part.has and "order_date" not in lines.has
        may_have = "order_id" in lines.has and (lines.layout.has_product or is_dated_by_it)
        return may_have and bool(part.value("1", f"SEMI JOIN {lines.relation} USING (order_id) LIMIT 1"))

    def authority(part: Part) -> tuple[bool, ...]:
        """An order's own row outranks its invoice's or its parcel's, which have an order id and a date too."""
        has = part.layout.has
        is_dated = has("order_date"), part.layout.says("order_date", "order")
        return *is_dated, has(*AMOUNT_FIELDS) or bool(part.layout.proven), has(*CUSTOMER_FIELDS), has("cancelled")

    about_orders = (part for part in tables if not part.layout.has_product and "order_id" in part.has)
    return sorted((part for part in about_orders if any(has_lines_of(each, part) for each in tables)), key=authority)


def by_order(heads: Sequence[Part]) -> str:
    """A table with one row for each order. A discount in money is the whole order's here, and so is an amount."""
    staging = heads[0].staging
    ranked = staging.stacked([each.amended(rank=str(rank)).relation for rank, each in enumerate(heads)])
    has = staging.types(ranked)
    kept = (*GROUPS["of_order"], "discount", "order_discount", "coupon", "coupon_percent", "refund", "order_total")
    columns = {name: quote(name) for name in has if name in kept or name.startswith(EXTRA)}
    if "discount_amount" in has:
        columns.setdefault("order_discount", "discount_amount")
    if "amount" in has:
        columns["order_total"] = "amount"
    elif "gross_amount" in has:
        off = columns.get("order_discount") or ("gross_amount * discount" if "discount" in has else "0")
        columns["order_total"] = f"gross_amount - coalesce(abs({off}), 0)"
    return staging.table(f"""
        SELECT order_id, {", ".join(selected(columns))} FROM {ranked} WHERE order_id IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY rank DESC, position DESC) = 1
    """)


def joined(part: Part, headers: str) -> Part:
    columns = {name: f"l.{quote(name)}" for name in part.has}
    for name in (name for name in part.staging.types(headers) if name != "order_id"):
        if name not in part.has:
            columns[name] = f"h.{quote(name)}"
        elif name.startswith(EXTRA):
            columns[f"{EXTRA}order_{name[1:]}"] = f"h.{quote(name)}"
        else:
            columns[name] = f"coalesce(l.{quote(name)}, h.{quote(name)})"
    return part.as_table(
        f"SELECT {', '.join(selected(columns))} FROM {part.relation} l LEFT JOIN {headers} h USING (order_id)"
    )
